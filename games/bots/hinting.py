"""The plays that are worth considering on a turn."""

from games.engine import Cards, View

from . import normal
from .heuristic import NORMAL, sensible_plays

MAX_HINTS = 12


def hints(view: View) -> list[Cards]:
    """Up to 12 plays for the seat to move; none exactly when it can't beat the table.

    What `normal` would play comes first, then the other shapes from the cheapest. But every play that breaks
    up a bomb or better, even `normal`'s, comes after those that do not.
    """
    return sensible_plays(view, NORMAL, normal.choose(view))[:MAX_HINTS]
