"""The card of one game's shapes. A test has the engine read each example, and check their order."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.engine import Cards, Rules, Shape, big_shapes, parse_cards
from games.engine.cards import by_rank
from games.engine.shapes import WIDTHS
from games.words import SHAPE_NAMES, meaning_of


class Row(NamedTuple):
    shape: Shape
    example: Cards
    remark: str

    @property
    def name(self) -> str:
        return str(SHAPE_NAMES[self.shape])


class RuleCard(NamedTuple):
    ranks: Cards
    """One card of each, from low to high."""
    ordinary: list[Row]
    big: list[Row]
    """The weakest first."""


def card_of(rules: Rules) -> RuleCard:
    meaning, carries = meaning_of(rules), rules.kickers
    plane = _("In a row, up to %s; 0–2 kickers each") if carries else _("In a row, up to %s; no kickers")
    by_rank_and_suit = _("Identical; by rank, then ♠ > ♥ > ♣ > ♦")
    identical = by_rank_and_suit if rules.suit_order else _("Identical; by rank alone")
    entries = {
        Shape.SINGLE: ("9S", _("No straights")),
        Shape.PAIR: ("8S 8H", _("Any suits")),
        Shape.PAIR_RUN: ("5S 5H 6C 6D", _("Two or more in a row, up to %s") % meaning.pair_run_top),
        Shape.TRIPLE: ("7S 7H 7C 9D JS", _("0–2 kickers")) if carries else ("7S 7H 7C", _("No kickers")),
        Shape.PLANE: ("7S 7H 7C 8S 8H 8D", plane % meaning.plane_top),
        Shape.BOMB: ("6S 6H 6C 6D", _("Four or more; more cards win")),
        Shape.DIZHA: ("9S 9S 9H 9H 9C 9C 9D 9D", _("Two of each suit")),
        Shape.TONGZI: ("KH KH KH", identical),
        Shape.XI: ("8C 8C 8C 8C", identical),
    }
    rows = {shape: Row(shape, parse_cards(cards), remark) for shape, (cards, remark) in entries.items()}
    return RuleCard(
        ranks=tuple(group[-1] for group in by_rank(rules.deck).values()),
        ordinary=[rows[shape] for shape in WIDTHS],
        big=[rows[shape] for shape in big_shapes(rules)],
    )
