"""The gradients of proximal policy optimisation, for one step of experience."""

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers, Model, activations, starts_of

from .experience import Decisions, Step, log_chances
from .gradients import backward

_CLIP = 0.2


def policy_gradients(
    model: Model, made: Decisions, advantage: Array, curiosity: float
) -> tuple[Layers, float]:
    """Gradients for the context's layers and then the choice's, and the mean entropy.

    `curiosity` weighs the entropy bonus, in the advantage's units.
    """
    row, starts = made.row, starts_of(made.row)
    context = activations(model.context, made.context)
    choice = activations(model.choice, made.choices, context[-1].take(row, axis=0))
    logs = log_chances(choice[-1][:, 0], row)
    chances = np.exp(logs)
    entropy = -np.add.reduceat(chances * logs, starts)

    ratio = np.exp(logs[made.chosen] - made.log_chance)
    unclipped = np.where(advantage > 0, ratio < 1 + _CLIP, ratio > 1 - _CLIP)
    push = advantage * np.minimum(ratio, 3) * unclipped
    slope = chances * (push[row] + curiosity * (logs + entropy[row]))
    slope[made.chosen] -= push

    choice_gradients, offset_slope = backward(model.choice, choice, slope[:, None] / len(starts))
    context_gradients, _ = backward(model.context, context, _sum_by_row(offset_slope, starts))
    return context_gradients + choice_gradients, float(entropy.mean())


def critic_gradients(critic: Layers, step: Step) -> tuple[Layers, float]:
    """The gradients, and the mean squared error."""
    outputs = activations(critic, step.open_cards)
    error = outputs[-1] - step.returns
    return backward(critic, outputs, error / len(error))[0], float((error**2).mean())


def _sum_by_row(values: Array, starts: Array) -> Array:
    """As `np.add.reduceat`, which is slow on matrices."""
    counts = np.diff(starts, append=len(values))
    sums: Array = values[starts]
    for offset in range(1, counts.max()):
        longer = np.flatnonzero(counts > offset)
        sums[longer] += values[starts[longer] + offset]
    return sums
