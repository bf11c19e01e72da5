"""Listing what a hand can play, cheapest first."""

from collections.abc import Iterable, Iterator
from functools import partial

from .big_plays import big_plays
from .cards import FIVE, TWO, Card, Cards, by_rank, without
from .modes import Shape
from .rules import Rules
from .shapes import PAIR_RUN, PLANE, TRIPLE, WIDTHS, Play, read_play

Groups = dict[int, list[Card]]


def playable(rules: Rules, hand: Iterable[Card], over: Play | None = None) -> Iterator[Cards]:
    """Plays that `hand` can lead, or make on `over`, cheapest first. Empty exactly when there is none.

    Each shape comes once for each rank and size, in its lowest suits. Triples and planes come bare, then
    with the hand's loose cards as kickers.
    """
    cards = tuple(sorted(hand))
    if over is None:
        groups = by_rank(cards)
        for rank in groups:
            yield from sorted(_leads_topped_by(rules, groups, rank), key=partial(_size_then_suits, rank))
    elif not over.strength:
        yield from _answers(rules, by_rank(cards), over)
    yield from big_plays(rules, cards, over.strength if over else 0)


def may_pass(rules: Rules, hand: Iterable[Card], over: Play | None) -> bool:
    return over is not None and not (rules.must_beat and any(playable(rules, hand, over)))


def _size_then_suits(rank: int, cards: Cards) -> tuple[int, list[Card]]:
    return len(cards), [card for card in cards if card >> 2 == rank]


def _leads_topped_by(rules: Rules, groups: Groups, rank: int) -> Iterator[Cards]:
    for shape, width in WIDTHS.items():
        if len(groups[rank]) < width:
            continue
        if shape is not PAIR_RUN and shape is not PLANE:
            yield from _ordinary(rules, groups, shape, rank, 1, None)
            continue
        for length in range(2, rank - FIVE + 2):
            if rank > rules.run_top(width) or len(groups.get(rank - length + 1, ())) < width:
                break
            yield from _ordinary(rules, groups, shape, rank, length, None)


def _answers(rules: Rules, groups: Groups, over: Play) -> Iterator[Cards]:
    shape, _cards, floor, length, _strength = over
    width = WIDTHS[shape]
    highest = rules.run_top(width) if length > 1 else 0
    run_ending_at: dict[int, int] = {}
    for rank, group in groups.items():
        if len(group) >= width:
            run = run_ending_at[rank] = run_ending_at.get(rank - 1, 0) + 1 if rank <= highest else 1
            if rank > floor and run >= length:
                if width < 3 and length == 1:
                    yield tuple(group[:width])
                else:
                    yield from _ordinary(rules, groups, shape, rank, length, over)


def _ordinary(
    rules: Rules, groups: Groups, shape: Shape, top: int, length: int, over: Play | None
) -> Iterator[Cards]:
    """The hand has enough cards of each rank that the shape spans."""
    width, span = WIDTHS[shape], range(top - length + 1, top + 1)
    body: Cards = ()
    for rank in span:
        body += tuple(groups[rank][:width])
    if shape is TRIPLE and body[0] == body[2] != groups[top][-1]:
        body = (*body[:2], next(card for card in groups[top] if card != body[0]))
    is_tongzi = shape is TRIPLE and body[0] == body[2]
    if not is_tongzi:
        yield body
    if width == 3 and rules.kickers:
        for kickers in _kickers(rules, groups, body, span, needs_one=is_tongzi):
            # Kickers can change the reading, into a bomb or a longer plane; that one is listed in its place.
            play = read_play(rules, body + kickers, over)
            if play.shape is shape and play.rank == top and play.length == length:
                yield play.cards


def _kickers(rules: Rules, groups: Groups, body: Cards, span: range, needs_one: bool) -> Iterable[Cards]:
    """Sets of kickers, fewest first: loose low cards, or all the rest if that empties the hand."""
    room, spare = rules.kickers_a_triple * len(span), -len(body)
    singles: list[Card] = []
    pairs: list[Card] = []
    for rank, group in groups.items():
        spare += (size := len(group))
        if size <= 2 and rank < TWO:
            (singles if size == 1 else pairs).extend(group)
    loose = singles + pairs
    if needs_one and not loose:
        loose = min((group for rank, group in groups.items() if rank not in span), key=len, default=[])[:1]
    choices = {count: tuple(loose[:count]) for count in range(1, min(room, len(loose)) + 1)}
    if 0 < spare <= room:
        choices[spare] = without((card for group in groups.values() for card in group), body)
    return choices.values()
