"""Learning from a fixed set of examples: shuffled passes in batches, at a rate that falls to nothing."""

from collections.abc import Callable, Iterator

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers

from .optimiser import Optimiser

_BATCH = 512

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
