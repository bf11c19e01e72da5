"""The model: small stacks of dense layers. Two make the policy, which scores options; one is the critic."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from .holdings import Array

SHIPPED = Path(__file__).with_name("model.npz")

Layers = list[Array]
"""Each matrix has its bias as the last row."""


def activations(layers: Layers, inputs: Array, offset: Array | None = None) -> list[Array]:
    """The inputs, then each layer's output. `offset` is added within the first layer; the last is linear."""
    outputs = [inputs]
    for depth, layer in enumerate(layers, 1):
        output = outputs[-1] @ layer[:-1]
        output += layer[-1]
        if depth == 1 and offset is not None:
            output += offset
        if depth < len(layers):
            np.maximum(output, 0, out=output)
        outputs.append(output)
    return outputs


def load_stacks(path: Path) -> dict[str, Layers]:
    """Each array in the file is named for its stack, and a digit for its depth."""
    stacks: dict[str, Layers] = {}
    with np.load(path) as saved:
        for name in sorted(saved):
            stacks.setdefault(name[:-1], []).append(saved[name].astype(np.float32))
    return stacks


def save_stacks(path: Path, stacks: dict[str, Layers]) -> None:
    arrays = {
        f"{name}{depth}": layer.astype(np.float16)
        for name, layers in stacks.items()
        for depth, layer in enumerate(layers)
    }
    np.savez(path, allow_pickle=False, **arrays)


class Model(NamedTuple):
    context: Layers
    """Reads the position once, and shifts the first layer of `choice` for all its options."""
    choice: Layers
    critic: Layers

    @classmethod
    def load(cls, path: Path) -> "Model":
        return cls(**load_stacks(path))

    def scores(self, context: Array, choices: Array, row: Array) -> Array:
        offset = activations(self.context, context)[-1].take(row, axis=0)
        return activations(self.choice, choices, offset)[-1][:, 0]


def starts_of(row: Array) -> Array:
    """Where each position's options begin."""
    return np.flatnonzero(np.diff(row, prepend=-1))


def best_of(scores: Array, row: Array) -> Array:
    """The index of each position's highest score."""
    tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts_of(row))[row])
    return tops[starts_of(row[tops])]
