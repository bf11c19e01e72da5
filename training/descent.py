"""Gradient descent: new layers, back-propagation, the optimiser, and fitting a fixed set of examples."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers

_MOMENTUM, _MEMORY = 0.9, 0.99
_STEPS_TO_WARM_UP = 50
_STEPS_A_SURVEY, _STEPS_A_TURN = 3, 60
_BATCH = 512


def new_layers(widths: list[int], rng: np.random.Generator, last_scale: float) -> Layers:
    layers = [
        rng.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in pairwise(widths)
    ]
    for layer in layers:
        layer[-1] = 0
    layers[-1] *= last_scale
    return layers


def backward(layers: Layers, outputs: list[Array], slope: Array) -> tuple[Layers, Array]:
    """From the loss's slope at the last output: each layer's gradient, and the slope within the first."""
    gradients: Layers = []
    for depth in reversed(range(len(layers))):
        gradients.insert(0, np.vstack([outputs[depth].T @ slope, np.ones(len(slope), slope.dtype) @ slope]))
        if depth:
            slope = np.dot(slope, layers[depth][:-1].T)
            slope *= outputs[depth] > 0
    return gradients, slope


class Optimiser:
    def __init__(self, layers: Layers) -> None:
        self._descents = [_Descent(layer) for layer in layers]
        self._steps = 0

    def descend(self, gradients: Layers, rate: float) -> None:
        self._steps += 1
        rate *= (1 - _MEMORY**self._steps) ** 0.5 * min(1, self._steps / _STEPS_TO_WARM_UP)
        is_early = self._steps in (1, 4, 16)
        for descent, gradient in zip(self._descents, gradients, strict=True):
            if is_early or self._steps % _STEPS_A_SURVEY == 0:
                descent.survey(gradient)
            if is_early or self._steps % _STEPS_A_TURN == 0:
                descent.turn_axes()
            descent.step(gradient, rate)


class _Descent:
    """Of one layer. The running means of the gradient and of its square are kept along the axes."""

    def __init__(self, layer: Array) -> None:
        self._layer = layer
        self._spreads = [np.zeros((size, size), np.float32) for size in layer.shape]
        self._axes = [np.eye(size, dtype=np.float32) for size in layer.shape]
        self._mean, self._square = np.zeros((2, *layer.shape), np.float32)

    def survey(self, gradient: Array) -> None:
        for spread, side in zip(self._spreads, (gradient, gradient.T), strict=True):
            spread *= _MEMORY**_STEPS_A_SURVEY
            spread += side @ side.T

    def turn_axes(self) -> None:
        axes = [np.linalg.eigh(spread).eigenvectors for spread in self._spreads]
        turns = [old.T @ new for old, new in zip(self._axes, axes, strict=True)]
        self._mean = _along(turns, self._mean)
        self._square = _along([turn * turn for turn in turns], self._square)
        self._axes = axes

    def step(self, gradient: Array, rate: float) -> None:
        # The tiny term keeps idle weights' means out of the denormal range, where arithmetic crawls.
        gradient = _along(self._axes, gradient) + 1e-15
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._square += (1 - _MEMORY) * (gradient * gradient - self._square)
        stride = self._mean / (np.sqrt(self._square) + 1e-8)
        self._layer -= rate * _along([axes.T for axes in self._axes], stride)


def _along(axes: list[Array], matrix: Array) -> Array:
    turned: Array = axes[0].T @ matrix @ axes[1]
    return turned


Judge = Callable[[Array], tuple[Layers, float]]
"""From the indexes of a batch: its gradients, and a figure to report."""


def fit(
    layers: Layers, judge: Judge, examples: int, passes: int, rate: float, rng: np.random.Generator
) -> Iterator[float]:
    """Changes `layers` in place, and yields each pass's mean figure."""
    optimiser, batches = Optimiser(layers), max(1, examples // _BATCH)
    for done in range(passes):
        figures = []
        for number, rows in enumerate(np.array_split(rng.permutation(examples), batches)):
            gradients, figure = judge(rows)
            optimiser.descend(gradients, rate * (1 - (done + number / batches) / passes))
            figures.append(figure)
        yield float(np.mean(figures))
