"""Back-propagation and the Adam optimiser for stacks of dense layers."""

from itertools import pairwise

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers

_MOMENTUM, _MEMORY = 0.9, 0.995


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


class Adam:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._means = [np.zeros_like(layer) for layer in layers]
        self._squares = [np.zeros_like(layer) for layer in layers]
        self._steps = 0

    def descend(self, gradients: Layers, rate: float) -> None:
        self._steps += 1
        rate *= (1 - _MEMORY**self._steps) ** 0.5 * min(1, self._steps / 100)
        for layer, gradient, mean, square in zip(
            self._layers, gradients, self._means, self._squares, strict=True
        ):
            # The tiny term keeps idle weights' averages out of the denormal range, where arithmetic crawls.
            gradient += 1e-15
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
