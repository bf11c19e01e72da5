"""The levels that a seat can be given."""

from collections.abc import Callable
from random import Random

from games.engine import Cards, View

from . import easy

Bot = Callable[[View, Random], Cards]

_BOTS: dict[str, Bot] = {"easy": easy.choose}
LEVELS = tuple(_BOTS)
"""Weakest first."""


def choose(level: str, view: View, rng: Random) -> Cards:
    """The cards that `level` plays; none for a pass. Raises ValueError unless it is the viewer's turn."""
    if level not in _BOTS:
        raise ValueError(f"level must be one of {', '.join(LEVELS)}")
    if view.seat is None or view.seat != view.to_move:
        raise ValueError("a bot needs the view of the seat to move")
    return _BOTS[level](view, rng)
