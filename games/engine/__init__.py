"""The rules of 打筒子 as immutable values. Needs only the standard library."""

from .cards import Card, Cards, card_points, format_cards
from .deal import DealScore
from .errors import IllegalMove
from .match import Match
from .notation import parse_cards
from .plays import playable
from .rules import MODES, Rules
from .scoring import bonus_for
from .shapes import Play, Shape, big_shapes, read_play
from .trick import Move, Trick
from .view import Sheet, View

__all__ = [
    "MODES",
    "Card",
    "Cards",
    "DealScore",
    "IllegalMove",
    "Match",
    "Move",
    "Play",
    "Rules",
    "Shape",
    "Sheet",
    "Trick",
    "View",
    "big_shapes",
    "bonus_for",
    "card_points",
    "format_cards",
    "parse_cards",
    "playable",
    "read_play",
]
