"""The networks in JAX: their losses, and descent. JAX uses a GPU if it was installed for one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
import optax

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers

Weights = TypeVar("Weights")
Loss = Callable[..., Any]

# Scaled to take the learning rates that Adam would. Without the decay, weights grow for as long as it runs.
_OPTIMISER = optax.contrib.muon(1.0, beta=0.9, weight_decay=0.04, consistent_rms=0.2)
_STEPS_TO_WARM_UP = 50
_BATCH = 512
_NEVER = -1e4


def new_layers(widths: list[int], rng: np.random.Generator, last_scale: float) -> Layers:
    layers = [
        rng.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in pairwise(widths)
    ]
    for layer in layers:
        layer[-1] = 0
    layers[-1] *= last_scale
    return layers


def output_of(layers: Layers, inputs: Any, offset: Any = 0) -> Any:
    """As the site's own, in `games.bots.learned.network`."""
    first, *rest = layers
    output = inputs @ first[:-1] + first[-1] + offset
    for layer in rest:
        output = jax.nn.relu(output) @ layer[:-1] + layer[-1]
    return output


class Choices(NamedTuple):
    """Positions and their options. An option of no weight is padding."""

    context: Array
    choices: Array
    row: Array
    weight: Array
    target: Array

    def padded(self) -> "Choices":
        """To one of a few sizes, since JAX compiles for each."""
        return Choices._make(np.pad(part, _padding(part)) for part in self)

    def scores(self, policy: tuple[Layers, Layers]) -> Any:
        return output_of(policy[1], self.choices, output_of(policy[0], self.context)[self.row])[:, 0]

    def sums(self, values: Any) -> Any:
        """For each option, the sum over its position."""
        return jax.ops.segment_sum(values, self.row, len(self.context))[self.row]


def _padding(part: Array) -> list[tuple[int, int]]:
    step = max(256, 1 << len(part).bit_length() >> 3)
    return [(0, -len(part) % step), *[(0, 0)] * (part.ndim - 1)]


def policy_loss(policy: tuple[Layers, Layers], made: Choices, curiosity: float) -> Any:
    """Within a decision, scores are drawn toward the worths divided by `curiosity`.

    With the policy's own chances as the weights, that is the policy gradient with an entropy bonus, over
    every listed move at once.
    """
    excess = curiosity * made.scores(policy) - made.target
    excess -= made.sums(made.weight * excess)
    return made.weight @ excess**2 / (2 * curiosity * made.weight.sum())


def imitation_loss(policy: tuple[Layers, Layers], made: Choices) -> Any:
    """The cross-entropy. The target is 1 for the option that was played."""
    scores = jnp.where(made.weight > 0, made.scores(policy), _NEVER)
    scores -= jax.lax.stop_gradient(jax.ops.segment_max(scores, made.row, len(made.context)))[made.row]
    return made.target @ (jnp.log(made.sums(jnp.exp(scores))) - scores) / made.target.sum()


def critic_loss(critic: Layers, briefing: Array, returns: Array) -> Any:
    return jnp.mean((output_of(critic, briefing) - returns) ** 2)


def guesser_loss(guesser: Layers, clues: Array, fair_odds: Array, share: Array) -> Any:
    odds = output_of(guesser, clues.astype(jnp.float32)) + fair_odds
    return optax.softmax_cross_entropy_with_integer_labels(odds, share).mean()


@partial(jax.jit, static_argnums=0)
def _loss_and_gradients(loss: Loss, weights: Any, *batch: Any) -> Any:
    return jax.value_and_grad(loss)(weights, *batch)


@jax.jit  # type: ignore[untyped-decorator]
def _descended(weights: Any, state: Any, gradients: Any, rate: float) -> Any:
    updates, state = _OPTIMISER.update(gradients, state, weights)
    return jax.tree.map(lambda weight, update: weight + rate * update, weights, updates), state


class Descent(Generic[Weights]):
    def __init__(self, loss: Loss, weights: Weights) -> None:
        self._loss, self._weights, self._state, self._steps = loss, weights, _OPTIMISER.init(weights), 0

    @property
    def weights(self) -> Weights:
        """As NumPy's arrays."""
        weights: Weights = jax.device_get(self._weights)
        return weights

    def step(self, rate: float, *batch: Any) -> float:
        """Returns the loss before the step."""
        self._steps += 1
        loss, gradients = _loss_and_gradients(self._loss, self._weights, *batch)
        rate *= min(1, self._steps / _STEPS_TO_WARM_UP)
        self._weights, self._state = _descended(self._weights, self._state, gradients, rate)
        return float(loss)

    def fit(
        self,
        batch_of: Callable[[Array], tuple[Any, ...]],
        examples: int,
        passes: int,
        rate: float,
        rng: np.random.Generator,
    ) -> Iterator[float]:
        """Over a fixed set of examples, with a falling rate. Yields each pass's mean loss."""
        batches = max(1, examples // _BATCH)
        for done in range(passes):
            shuffled = rng.permutation(examples)[: batches * _BATCH].reshape(batches, -1)
            rates = rate * (1 - (done + np.arange(batches) / batches) / passes)
            losses = [
                self.step(each, *batch_of(rows)) for each, rows in zip(rates.tolist(), shuffled, strict=True)
            ]
            yield float(np.mean(losses))
