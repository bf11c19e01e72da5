"""SOAP (Vyas and others, 2024): Adam, along the principal axes of each layer's gradients."""

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers

_MOMENTUM, _MEMORY = 0.9, 0.99
_STEPS_TO_WARM_UP = 50
_STEPS_A_SURVEY, _STEPS_A_TURN = 3, 60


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
