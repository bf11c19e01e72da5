"""Whether a play spoils a bomb or better."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from games.engine import Card, Cards, Play, Rules, Shape, big_shapes
from games.engine.cards import TWO, by_rank, without


def broken_shape(rules: Rules, hand: Sequence[Card], play: Play) -> Shape | None:
    """The best bomb-or-better in `hand` that `play` breaks up.

    None if the play is that shape or a better one, if the cards left still hold it, or if none are left.
    """
    if len(play.cards) == len(hand):
        return None
    order = big_shapes(rules)
    at_risk = order[order.index(play.shape) + 1 :] if play.strength else order
    groups = _by_rank(tuple(hand))
    broken: set[Shape] = set()
    for rank, taken in by_rank(play.cards).items():
        broken |= _lost(tuple(groups[rank]), tuple(taken))
    return next((shape for shape in reversed(at_risk) if shape in broken), None)


# A turn's advice asks about one hand many times.
_by_rank = lru_cache(64)(by_rank)


@lru_cache(16384)
def _lost(group: Cards, taken: Cards) -> frozenset[Shape]:
    before, after = _shapes_in(group), _shapes_in(without(group, taken))
    # The odd card beside a 筒子 is a spare, although the four together would be a bomb.
    return frozenset(shape for shape in before - after if shape is not Shape.BOMB or not after)


def _shapes_in(group: Sequence[Card]) -> Counter[Shape]:
    """How many of each big shape the cards of one rank hold, overlapping or not."""
    if len(group) < 3:
        return Counter()
    stacks = [group.count(card) for card in set(group)]
    return +Counter(
        {
            Shape.BOMB: int(len(group) >= 4 and group[0].rank <= TWO),
            Shape.DIZHA: int(len(stacks) == 4 and min(stacks) >= 2),
            Shape.TONGZI: sum(stack >= 3 for stack in stacks),
            Shape.XI: stacks.count(4),
        }
    )
