"""Computer players and hints: a seat's view and a random source in, cards out."""

from .advice import Advice, Reason, advise
from .breakage import broken_shape
from .levels import LEVELS, SPARRING, choose
from .players import hints

__all__ = ["LEVELS", "SPARRING", "Advice", "Reason", "advise", "broken_shape", "choose", "hints"]
