"""New stacks of dense layers, and back-propagation through them."""

from itertools import pairwise

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers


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
