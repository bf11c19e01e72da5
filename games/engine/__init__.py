"""The rules of 打筒子 as immutable values. Needs only the standard library."""

from .cards import Card, Cards, card_points, format_cards, parse_cards
from .deal import DealScore
from .errors import CAUSES, REFUSALS, BadInput, IllegalMove
from .match import Match
from .modes import MODES, Shape
from .plays import playable
from .record import RECORD_FORMAT, Record, error_report, referee
from .record_file import MAX_RECORD_BYTES, load_record
from .rules import Rules
from .scoring import Move, Trick, bonus_for
from .shapes import Play, big_shapes, read_play
from .view import Sheet, View
from .view_data import read_view, write_view

__all__ = [
    "CAUSES",
    "MAX_RECORD_BYTES",
    "MODES",
    "RECORD_FORMAT",
    "REFUSALS",
    "BadInput",
    "Card",
    "Cards",
    "DealScore",
    "IllegalMove",
    "Match",
    "Move",
    "Play",
    "Record",
    "Rules",
    "Shape",
    "Sheet",
    "Trick",
    "View",
    "big_shapes",
    "bonus_for",
    "card_points",
    "error_report",
    "format_cards",
    "load_record",
    "parse_cards",
    "playable",
    "read_play",
    "read_view",
    "referee",
    "write_view",
]
