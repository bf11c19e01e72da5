"""How long a full competition's rounds take to draw."""

import random
import time

from games.competitions.draw import Field, Lineup, draw

from .report import print_table

_ENTRANTS, _ROUNDS = 200, 12


def _slowest(size: int, pairs: int, is_swiss: bool) -> float:
    """In a Swiss draw the order here never changes, which makes the most repeats to avoid."""
    dice, order = random.Random(1), list(range(1, _ENTRANTS + 1))
    partners = {entrant: entrant + (1 if entrant % 2 else -1) for entrant in order[: 2 * pairs]}
    earlier: list[Lineup] = []
    times = []
    for _round in range(_ROUNDS):
        field = Field(size, order if is_swiss else dice.sample(order, len(order)), partners, {})
        began = time.perf_counter()
        earlier += draw(field, earlier, dice)
        times.append(time.perf_counter() - began)
    return max(times)


def run() -> None:
    print_table(
        f"The slowest of {_ROUNDS} draws of {_ENTRANTS} entrants",
        ["Players a table", "Fixed pairs", "At random, ms", "Swiss, ms"],
        (
            [size, pairs, *(f"{1000 * _slowest(size, pairs, is_swiss):.0f}" for is_swiss in (False, True))]
            for size, pairs in ((2, 0), (3, 0), (4, 0), (4, 50), (4, 100))
        ),
    )
