"""Cards as HTML. Every piece is cached, which halves the CPU of a move."""

from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from games.engine import Card, Cards, Play, Rules, Shape, big_shapes, playable, read_play
from games.engine.cards import JOKERS, RANK_NAMES, SUIT_LETTERS, TWO, by_rank, without
from games.web.wording import SHAPE_NAMES, card_name, play_name

_MARKS = {Shape.TONGZI: "筒", Shape.XI: "喜", Shape.DIZHA: "炸"}
_JOKER_FACES = {"LJ": "小王", "BJ": "大王"}
_BOMB_ORDER = 4


def _face(card: Card) -> SafeString:
    if card.rank > TWO:
        return format_html('<b lang="zh">{}</b>', _JOKER_FACES[str(card)])
    return format_html(
        '<b>{}</b><svg><use href="#{}"/></svg>', RANK_NAMES[card.rank], SUIT_LETTERS[card.suit]
    )


@cache
def _pictured(card: Card, language: str) -> str:
    with translation.override(language):
        markup = '<span class="card" data-card="{}" role="img" aria-label="{}">{}</span>'
        return format_html(markup, str(card), card_name(card), _face(card))


def cards_markup(cards: Cards, language: str) -> SafeString:
    many = " many" if len(cards) > 16 else ""
    faces = "".join([_pictured(card, language) for card in cards])
    return SafeString(f'<span class="cards{many}" translate="no">{faces}</span>')


@lru_cache(maxsize=4096)
def play_markup(play: Play | None, language: str, beaten: bool = False) -> SafeString:
    """A play with its name, the cards that decide it first; or a pass."""
    if play is None:
        with translation.override(language):
            return format_html('<span class="passed">{}</span>', _("Pass"))
    lowest = play.rank - play.length + 1
    cards = tuple(sorted(play.cards, key=lambda card: not lowest <= card >> 2 <= play.rank))
    name = _play_name(play.shape, len(cards), play.rank, play.length, language)
    return SafeString(
        f'<span class="play{" beaten" if beaten else ""}">{cards_markup(cards, language)}{name}</span>'
    )


@lru_cache(maxsize=2048)
def _play_name(shape: Shape, size: int, rank: int, length: int, language: str) -> str:
    # A name depends on how many cards there are, not on which.
    play = Play(shape, JOKERS[:1] * size, rank, length)
    with translation.override(language):
        return format_html('<span class="play-name" translate="no">{}</span>', play_name(play))


class _Held(NamedTuple):
    card: Card
    copy: int
    """Tells identical cards apart, so that the one that was raised stays raised."""
    order: int
    """Where it goes when the hand is sorted by shape."""
    shape: Shape | None


class Hand(NamedTuple):
    """Stands in for its HTML until that is sent. Each socket would otherwise keep 13 KB to compare with."""

    mode: str
    has_dizha: bool
    cards: Cards
    language: str

    def __str__(self) -> str:
        markup: list[str] = []
        for group in by_rank(self.cards).values():
            markup += _rank_markup(self.mode, self.has_dizha, tuple(group), self.language)
        return "".join(markup)


Parts = dict[str, str | Hand]
"""What each slot of a page shows."""


@lru_cache(maxsize=16384)
def _rank_markup(mode: str, has_dizha: bool, cards: Cards, language: str) -> tuple[str, ...]:
    """The cards of one rank: the loose ones, then each 筒子, 喜 or 地炸 together."""
    rules = _rules_of(mode, has_dizha)
    marked: list[tuple[Card, int, Shape | None]] = []
    while len(cards) >= 3 and (best := read_play(rules, [*playable(rules, cards)][-1])).shape in _MARKS:
        order = _BOMB_ORDER + big_shapes(rules).index(best.shape)
        marked[:0] = [(card, order, best.shape) for card in best.cards]
        cards = without(cards, best.cards)
    copies: Counter[Card] = Counter()
    markup = []
    for card, order, shape in [*((card, min(len(cards), _BOMB_ORDER), None) for card in cards), *marked]:
        markup.append(_held_markup(_Held(card, copies[card], order, shape), language))
        copies[card] += 1
    return tuple(markup)


@cache
def _rules_of(mode: str, has_dizha: bool) -> Rules:
    return Rules(mode, players=2, dizha=has_dizha)


@cache
def _held_markup(held: _Held, language: str) -> str:
    with translation.override(language):
        return format_html(
            '<button class="card{}" aria-pressed="false" data-order="{}" id="c{}-{}" data-card="{}"'
            ' aria-label="{}">{}{}</button>',
            f" {held.shape}" if held.shape else "",
            held.order,
            str(held.card),
            held.copy,
            str(held.card),
            card_name(held.card) + (f", {SHAPE_NAMES[held.shape]}" if held.shape else ""),
            _face(held.card),
            format_html('<i lang="zh">{}</i>', _MARKS[held.shape]) if held.shape else "",
        )
