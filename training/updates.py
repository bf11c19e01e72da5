"""The gradients of the policy and of the critic, for one step of experience."""

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers, Model, activations, starts_of

from .experience import Decisions, Step
from .gradients import backward


def policy_gradients(model: Model, made: Decisions, surprise: Array, curiosity: float) -> Layers:
    """For the context's layers and then the choice's.

    Within a decision, scores are drawn toward the worths divided by `curiosity`. With the policy's own
    chances as the weights, that is the policy gradient with an entropy bonus, over every listed move at once.
    """
    row, starts = made.row, starts_of(made.row)
    context = activations(model.context, made.context)
    choice = activations(model.choice, made.choices, context[-1].take(row, axis=0))
    excess = curiosity * choice[-1][:, 0] - made.worth
    excess[made.chosen] -= surprise / made.weight[made.chosen]
    slope = made.weight * (excess - np.add.reduceat(made.weight * excess, starts)[row]) / len(starts)

    choice_gradients, offset_slope = backward(model.choice, choice, slope[:, None].astype(choice[-1].dtype))
    context_gradients, _ = backward(model.context, context, _sum_by_row(offset_slope, starts))
    return context_gradients + choice_gradients


def critic_gradients(critic: Layers, step: Step) -> tuple[Layers, float]:
    """The gradients, and the mean squared error."""
    outputs = activations(critic, step.open_cards)
    error = outputs[-1] - step.returns
    return backward(critic, outputs, error / len(error))[0], float((error**2).mean())


def _sum_by_row(values: Array, starts: Array) -> Array:
    """As `np.add.reduceat`, which is slow on matrices."""
    counts = np.diff(starts, append=len(values))
    sums: Array = values[starts]
    for offset in range(1, counts.max(initial=0)):
        longer = np.flatnonzero(counts > offset)
        sums[longer] += values[starts[longer] + offset]
    return sums
