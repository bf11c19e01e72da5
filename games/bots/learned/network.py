"""The model: small stacks of dense layers. Two make the policy, which scores options; one is the critic."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .holdings import Array

SHIPPED = Path(__file__).parent
MODEL_FILE, GUESSER_FILE = "model.npz", "guesser.npz"
POINTS_A_SCORE = 1.5
"""What one unit of the policy's scores is worth. Training scales a model to this as it saves it."""

Layers = list[Array]
"""Each matrix has its bias as the last row."""


def output_of(layers: Layers, inputs: Array, offset: Array | None = None) -> Array:
    """`offset` is added within the first layer. The last is linear."""
    for depth, layer in enumerate(layers, 1):
        inputs = inputs @ layer[:-1]
        inputs += layer[-1]
        if depth == 1 and offset is not None:
            inputs += offset
        if depth < len(layers):
            np.maximum(inputs, 0, out=inputs)
    return inputs


def _load_stacks(path: Path) -> dict[str, Layers]:
    """Each array in the file is named for its stack, and a digit for its depth."""
    stacks: dict[str, Layers] = {}
    with np.load(path) as saved:
        for name in sorted(saved):
            stacks.setdefault(name[:-1], []).append(saved[name].astype(np.float32))
    return stacks


def _save_stacks(path: Path, stacks: dict[str, Layers]) -> None:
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

    def scores(self, context: Array, choices: Array, row: Array) -> Array:
        return output_of(self.choice, choices, output_of(self.context, context).take(row, axis=0))[:, 0]


class Networks(NamedTuple):
    model: Model
    guesser: Layers

    @classmethod
    def load(cls, folder: Path) -> "Networks":
        return cls(Model(**_load_stacks(folder / MODEL_FILE)), _load_stacks(folder / GUESSER_FILE)["guesser"])

    def save(self, folder: Path) -> None:
        _save_stacks(folder / MODEL_FILE, self.model._asdict())
        _save_stacks(folder / GUESSER_FILE, {"guesser": self.guesser})


@cache
def shipped() -> Networks:
    return Networks.load(SHIPPED)


def starts_of(row: Array) -> Array:
    """Where each position's options begin."""
    return np.flatnonzero(np.diff(row, prepend=-1))


def best_of(scores: Array, row: Array) -> Array:
    """The index of each position's highest score."""
    tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts_of(row))[row])
    return tops[starts_of(row[tops])]
