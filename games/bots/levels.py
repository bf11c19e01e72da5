"""The bots by name."""

import os
from collections.abc import Callable
from random import Random

from games.engine import Cards, View

from . import players

# Set here, before anything in this package loads NumPy. The model's matrices are small, and more threads
# would only spin on cores that the tables need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

Bot = Callable[[View, Random], Cards]


def _hard(view: View, rng: Random) -> Cards:
    # Imported late, so that a process that only gives hints never loads NumPy.
    from . import hard

    return hard.choose(view, rng)


def _instinct(view: View, rng: Random) -> Cards:
    from . import hard

    return hard.instinct(view)


_LEVELS: dict[str, Bot] = {
    "easy": lambda view, rng: players.easy(view),
    "beginner": players.beginner,
    "normal": lambda view, rng: players.normal(view),
    "hard": _hard,
}
_SPARRING: dict[str, Bot] = {
    "bomber": players.bomber,
    "hoarder": players.hoarder,
    "sprinter": players.sprinter,
    "erratic": players.erratic,
    "instinct": _instinct,
}
_BOTS = _LEVELS | _SPARRING

LEVELS = tuple(_LEVELS)
"""What a seat at a table can be given, weakest first."""
SPARRING = tuple(_SPARRING)
"""Further opponents, for the arena."""


def choose(level: str, view: View, rng: Random) -> Cards:
    """The cards that `level` plays; none for a pass. Raises ValueError unless it is the viewer's turn."""
    if level not in _BOTS:
        raise ValueError(f"level must be one of {', '.join(_BOTS)}")
    if view.seat is None or view.seat != view.to_move:
        raise ValueError("a bot needs the view of the seat to move")
    return _BOTS[level](view, rng)
