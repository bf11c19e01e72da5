"""Computer players and hints: a seat's view and a random source in, cards out."""

from .advice import Advice, Reason, advise
from .breakage import broken_shape
from .hinting import hints
from .levels import LEVELS, SPARRING, choose

__all__ = ["LEVELS", "SPARRING", "Advice", "Reason", "advise", "broken_shape", "choose", "hints"]
