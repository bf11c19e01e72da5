"""The gradients of the policy and of the critic, for one step of experience."""

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers, Model, activations, starts_of

from .descent import backward
from .experience import Decisions, Step


class PolicyPass:
    """The policy's scores, and what back-propagation needs of how they came about."""

    def __init__(self, model: Model, context: Array, choices: Array, row: Array) -> None:
        self._model, self._starts = model, starts_of(row)
        self._context = activations(model.context, context)
        self._choice = activations(model.choice, choices, self._context[-1].take(row, axis=0))
        self.scores = self._choice[-1][:, 0]

    def gradients(self, slope: Array) -> Layers:
        """From the loss's slope at each score: the mean a position, for the context and then the choice."""
        slope = slope[:, None].astype(self.scores.dtype) / len(self._starts)
        of_choice, offset_slope = backward(self._model.choice, self._choice, slope)
        of_context, _ = backward(self._model.context, self._context, _sum_by_row(offset_slope, self._starts))
        return of_context + of_choice


def policy_gradients(model: Model, made: Decisions, surprise: Array, curiosity: float) -> Layers:
    """Within a decision, scores are drawn toward the worths divided by `curiosity`.

    With the policy's own chances as the weights, that is the policy gradient with an entropy bonus, over
    every listed move at once.
    """
    policy = PolicyPass(model, made.context, made.choices, made.row)
    excess = curiosity * policy.scores - made.worth
    excess[made.chosen] -= surprise / made.weight[made.chosen]
    mean = np.add.reduceat(made.weight * excess, starts_of(made.row))
    return policy.gradients(made.weight * (excess - mean[made.row]))


def critic_gradients(critic: Layers, step: Step) -> tuple[Layers, float]:
    """The gradients, and the mean squared error."""
    outputs = activations(critic, step.briefing)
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
