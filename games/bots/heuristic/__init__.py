"""A club player's rules of thumb. `normal` and the sparring opponents are styles of it."""

from .player import choose, sensible_plays
from .situation import NORMAL, Style
from .splitting import Split

__all__ = ["NORMAL", "Split", "Style", "choose", "sensible_plays"]
