"""Moves, and the tricks that they add up to."""

from typing import NamedTuple

from .cards import Cards
from .shapes import Play


class Move(NamedTuple):
    seat: int
    play: Play | None
    """None for a pass."""


class Trick(NamedTuple):
    """A trick that has been taken."""

    moves: tuple[Move, ...]
    winner: int
    play: Play
    """The play that took it."""
    points: int
    bonus: int


def cards_in(moves: tuple[Move, ...]) -> Cards:
    return tuple([card for move in moves if move.play for card in move.play.cards])
