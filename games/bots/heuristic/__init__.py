"""A club player's rules of thumb. `normal` and the sparring opponents are styles of it."""

from .player import choose, sensible_plays
from .splitting import Split
from .style import NORMAL, Style

__all__ = ["NORMAL", "Split", "Style", "choose", "sensible_plays"]
