"""Endings worked out the slow way: every selection of cards, through the engine, for every hidden hand."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

from games.engine import Card, IllegalMove
from tests.engine.brute_force import selections


def successors(deal):
    for cards in [*selections(deal.hands[deal.to_move]), ()]:
        try:
            yield cards, deal.play(deal.to_move, cards)
        except IllegalMove:
            continue


def lead(deal, side):
    totals = [sum(parts) for parts in zip(*deal.score()[1:], strict=True)]
    return totals[side] - (sum(totals) - totals[side]) / (len(totals) - 1)


def values(deal):
    """Each move's lead at the end of the deal, when everyone sees every card and the others all oppose it."""
    side = deal.rules.side_of(deal.to_move)

    @cache
    def best(deal):
        if deal.to_move is None:
            return lead(deal, side)
        pick = max if deal.rules.side_of(deal.to_move) == side else min
        return pick(best(after._replace(tricks=())) for _cards, after in successors(deal))

    return {tuple(sorted(cards)): best(after) for cards, after in successors(deal)}


def every_deal(match):
    """The deal with every hidden hand. For one or two cards, only their points and order in rank matter."""
    deal, view = match.current, match.view(match.to_move)
    unseen = Counter(card.rank for card in view.unseen)
    sizes = [0 if seat == view.seat else size for seat, size in enumerate(view.hand_sizes)]
    assert max(sizes) <= 2
    known, met = {card.rank for card in view.hand} | {view.to_beat.rank if view.to_beat else 0}, set()
    for ranks in product(*(combinations_with_replacement(unseen, size) for size in sizes)):
        hidden = sum(ranks, ())
        ladder = sorted({*known, *hidden})
        likeness = (
            *((Card(4 * rank).points, ladder.index(rank)) for rank in hidden),
            *map(ladder.index, known),
        )
        if Counter(hidden) <= unseen and likeness not in met:
            met.add(likeness)
            hands = [tuple(Card(4 * rank) for rank in hand) for hand in ranks]
            hands[view.seat] = view.hand
            yield deal._replace(hands=tuple(hands))


def right_answers(match):
    """The moves that are best whatever the hidden cards are."""
    right = None
    for deal in every_deal(match):
        worths = values(deal)
        best = {cards for cards, worth in worths.items() if worth == max(worths.values())}
        right = best if right is None else right & best
        if not right:
            break
    return right
