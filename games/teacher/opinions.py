"""What the judge answers. These cross from its process, to ones that never load it."""

from typing import NamedTuple

from games.engine import Cards

Line = tuple[tuple[int, Cards], ...]
"""Seats and their moves, in order. No cards is a pass, here and below."""


class Proof(NamedTuple):
    """What the playouts must show before one move is called better than another."""

    points: float
    standard_errors: float


class Counsel(NamedTuple):
    cards: Cards
    instead_of: Cards = ()
    gain: int = 0
    """If it breaks a rule of thumb: its gain over the best move that breaks none, `instead_of`."""


class Appraisal(NamedTuple):
    other: Cards
    """The move that it is measured against."""
    gain: int
    is_good: bool
    line: Line
    """After the better of the two, where no fact explains its gain."""


class Worth(NamedTuple):
    cards: Cards
    loss: int
    """Beside the best move. 0 if the two can't be told apart."""
    line: Line = ()


class Comparison(NamedTuple):
    """Of another try. Each is 0 if the two can't be told apart."""

    over_played: int
    short_of_best: int
