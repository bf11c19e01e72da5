"""The plays that are worth considering on a turn."""

from games.engine import Cards, View

from . import normal
from .heuristic import NORMAL, sensible_plays

MAX_HINTS = 12


def hints(view: View) -> list[Cards]:
    """Up to 12 plays for the seat to move; none exactly when it can't beat the table.

    What `normal` would play comes first, then the other shapes from the cheapest, and last of all the plays
    that break up a bomb or better.
    """
    return sensible_plays(view, NORMAL, normal.choose(view))[:MAX_HINTS]
