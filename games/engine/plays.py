"""Listing what a hand can play, cheapest first."""

from collections.abc import Iterable, Iterator
from functools import partial

from .cards import ACE, FIVE, TWO, Card, Cards, by_rank, without
from .rules import Rules
from .shapes import Play, Shape, big_shapes, read_play

Groups = dict[int, list[Card]]


def playable(rules: Rules, hand: Iterable[Card], over: Play | None = None) -> Iterator[Cards]:
    """Plays that `hand` can lead, or make on `over`, cheapest first. Empty exactly when there is none.

    Each shape comes once for each rank and size, in its lowest suits. Triples and planes come bare, then
    with the hand's loose cards as kickers.
    """
    groups = by_rank(hand)
    if over is None:
        for rank in groups:
            yield from sorted(_leads_topped_by(rules, groups, rank), key=partial(_size_then_suits, rank))
    elif not over.strength:
        for rank in groups:
            if rank > over.rank:
                yield from _ordinary(rules, groups, over.shape, rank, over.length, over)
    floor = over.strength if over else 0
    for shape in big_shapes(rules):
        for cards in _big_candidates(groups, shape):
            if read_play(rules, cards).strength > floor:
                yield cards


def _size_then_suits(rank: int, cards: Cards) -> tuple[int, list[Card]]:
    return len(cards), [card for card in cards if card >> 2 == rank]


def _leads_topped_by(rules: Rules, groups: Groups, rank: int) -> Iterator[Cards]:
    for shape in (Shape.SINGLE, Shape.PAIR, Shape.TRIPLE):
        yield from _ordinary(rules, groups, shape, rank, 1, None)
    for shape in (Shape.PAIR_RUN, Shape.PLANE):
        for length in range(2, rank - FIVE + 2):
            yield from _ordinary(rules, groups, shape, rank, length, None)


_WIDTH = {Shape.SINGLE: 1, Shape.PAIR: 2, Shape.PAIR_RUN: 2, Shape.TRIPLE: 3, Shape.PLANE: 3}


def _ordinary(
    rules: Rules, groups: Groups, shape: Shape, top: int, length: int, over: Play | None
) -> Iterator[Cards]:
    width = _WIDTH[shape]
    span = range(top - length + 1, top + 1)
    if (length > 1 and top > ACE) or any(len(groups.get(rank, ())) < width for rank in span):
        return
    body = tuple(card for rank in span for card in groups[rank][:width])
    if shape is Shape.TRIPLE and body[0] == body[2] != groups[top][-1]:
        body = (*body[:2], next(card for card in groups[top] if card != body[0]))
    is_tongzi = shape is Shape.TRIPLE and body[0] == body[2]
    if not is_tongzi:
        yield body
    if width == 3 and rules.kickers:
        for kickers in _kickers(groups, body, span, needs_one=is_tongzi):
            cards = tuple(sorted(body + kickers))
            # Kickers can change the reading, into a bomb or a longer plane; that one is listed in its place.
            play = read_play(rules, cards, over)
            if (play.shape, play.rank, play.length) == (shape, top, length):
                yield cards


def _kickers(groups: Groups, body: Cards, span: range, needs_one: bool) -> list[Cards]:
    """Sets of kickers, fewest first: loose low cards, or all the rest if that empties the hand."""
    room = 2 * len(span)
    others = sorted((group for rank, group in groups.items() if rank not in span), key=len)
    loose = [card for group in others if len(group) <= 2 and group[0].rank < TWO for card in group]
    if needs_one and not loose and others:
        loose = others[0][:1]
    choices = {count: tuple(loose[:count]) for count in range(1, min(room, len(loose)) + 1)}
    if 0 < sum(map(len, groups.values())) - len(body) <= room:
        rest = without((card for group in groups.values() for card in group), body)
        choices[len(rest)] = rest
    return list(choices.values())


def _big_candidates(groups: Groups, shape: Shape) -> Iterator[Cards]:
    if shape is Shape.BOMB:
        for size in range(4, max(map(len, groups.values()), default=0) + 1):
            for group in groups.values():
                if len(group) >= size and (bomb := _bomb(group, size)):
                    yield bomb
    elif shape is Shape.DIZHA:
        for group in groups.values():
            if len(group) >= 8 and len(pairs := _identical(group, 2)) == 4:
                yield sum(pairs, ())
    else:
        size = 3 if shape is Shape.TONGZI else 4
        for group in groups.values():
            if len(group) >= size:
                yield from _identical(group, size)


def _identical(group: list[Card], size: int) -> list[Cards]:
    return [(card,) * size for card in dict.fromkeys(group) if group.count(card) >= size]


def _bomb(group: list[Card], size: int) -> Cards:
    """The lowest `size` cards of a rank that read as a plain bomb; none if they can only be more."""
    cards, spare = group[:size], group[size:]
    if size == 4 and cards[0] == cards[3]:
        return (*cards[:3], spare[0]) if spare else ()
    if size == 8 and len(_identical(cards, 2)) == 4:
        return (*cards[:5], *cards[6:], spare[0]) if spare else ()
    return tuple(cards)
