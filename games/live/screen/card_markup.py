"""Cards as HTML. They are drawn too often to go through a template."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from dtz_site.common.fragments import cached, page_language
from games.engine import Card, Cards, Play, Rules, Shape, View, big_shapes, card_points, playable, read_play
from games.engine.cards import FIVE, RANK_NAMES, SUIT_LETTERS, TWO, by_rank, without
from games.words import SHAPE_NAMES, card_name, play_name

_MARKS = {Shape.TONGZI: "筒", Shape.XI: "喜", Shape.DIZHA: "地"}
_JOKER_FACES = {"LJ": "小王", "BJ": "大王"}
_BOMB_ORDER = 4


def _face(card: Card) -> SafeString:
    if card.rank > TWO:
        return format_html('<b lang="zh">{}</b>', _JOKER_FACES[str(card)])
    return format_html(
        '<b>{}</b><svg><use href="#{}"/></svg>', RANK_NAMES[card.rank], SUIT_LETTERS[card.suit]
    )


@cached(256)
def _pictured(card: Card) -> str:
    markup = '<span class="card" data-card="{}" role="img" aria-label="{}">{}</span>'
    return format_html(markup, str(card), card_name(card), _face(card))


def cards_markup(cards: Cards) -> SafeString:
    many, language = " many" if len(cards) > 16 else "", page_language()
    faces = "".join([_pictured(language, card) for card in cards])
    return SafeString(f'<span class="cards{many}" translate="no">{faces}</span>')


@cached(8192)
def play_markup(play: Play | None, beaten: bool = False) -> SafeString:
    """A play with its name, the cards that decide it first; or a pass."""
    if play is None:
        return format_html('<span class="passed">{}</span>', _("Pass"))
    lowest = play.rank - play.length + 1
    cards = tuple(sorted(play.cards, key=lambda card: not lowest <= card >> 2 <= play.rank))
    markup = '<span class="play{}">{}<span class="play-name" translate="no">{}</span></span>'
    return format_html(markup, " beaten" if beaten else "", cards_markup(cards), play_name(play))


class Hand(NamedTuple):
    """Stands in for its HTML until that is sent. Each socket would otherwise keep it to compare with."""

    mode: str
    has_dizha: bool
    cards: Cards
    language: str

    def __str__(self) -> str:
        markup: list[str] = []
        for group in by_rank(self.cards).values():
            markup += _rank_markup(self.language, self.mode, self.has_dizha, tuple(group))
        return "".join(markup)


Parts = dict[str, str | Hand]
"""What each slot of a page shows."""


@cached(16384)
def _rank_markup(mode: str, has_dizha: bool, cards: Cards) -> tuple[str, ...]:
    """The cards of one rank: the loose ones or their bomb, then each 筒子, 喜 or 地炸 together."""
    rules, language = Rules(mode, players=2, dizha=has_dizha), page_language()
    marked: list[tuple[Card, int, Shape | None]] = []
    while len(cards) >= 3 and (best := read_play(rules, [*playable(rules, cards)][-1])).shape in _MARKS:
        order = _BOMB_ORDER + big_shapes(rules).index(best.shape)
        marked[:0] = [(card, order, best.shape) for card in best.cards]
        cards = without(cards, best.cards)
    copies: Counter[Card] = Counter()
    markup, size = [], len(cards)
    loose = [(card, min(size, _BOMB_ORDER), Shape.BOMB if size >= _BOMB_ORDER else None) for card in cards]
    for card, order, shape in [*loose, *marked]:
        mark = f"{size}炸" if shape is Shape.BOMB else _MARKS[shape] if shape else ""
        markup.append(_held_markup(language, card, copies[card], order, shape, mark))
        copies[card] += 1
    return tuple(markup)


@cached(4096)
def _held_markup(card: Card, copy: int, order: int, shape: Shape | None, mark: str) -> str:
    """`copy` tells identical cards apart, and `order` is its place when the hand is sorted by shape."""
    return format_html(
        '<button class="card{}" aria-pressed="false" data-order="{}" data-mark="{}" id="c{}-{}"'
        ' data-card="{}" aria-label="{}">{}{}</button>',
        f" {shape}" if shape else "",
        order,
        mark,
        str(card),
        copy,
        str(card),
        card_name(card) + (f", {SHAPE_NAMES[shape]}" if shape else ""),
        _face(card),
        format_html('<i lang="zh">{}</i>', mark) if shape else "",
    )


def counter_markup(language: str, view: View) -> str:
    """How many of each rank the viewer has not seen, and the points among them."""
    unseen = view.unseen
    counts = Counter([card.rank for card in unseen])
    ranks = range(view.rules.deck[-1].rank, FIVE - 1, -1)
    return _counted_points(language, card_points(unseen)) + "".join(
        [_counted(rank, counts[rank]) for rank in ranks]
    )


@lru_cache(512)
def _counted(rank: int, count: int) -> str:
    name = RANK_NAMES[rank] if rank <= TWO else _JOKER_FACES["LJ" if rank == TWO + 1 else "BJ"][0]
    return f"<span{'' if count else ' class=gone'}><b>{name}</b>{count}</span>"


@cached(512)
def _counted_points(points: int) -> str:
    return format_html('<span class="points"><b>{}</b>{}</span>', _("Points out"), points)
