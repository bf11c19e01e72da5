"""A small hand with every play that it can make, each worked out once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from operator import eq
from typing import NamedTuple

from games.engine import Card, Cards, Play, Rules, Shape, bonus_for, card_points, playable, read_play
from games.engine.cards import TWO, by_rank, without
from games.engine.scoring import stays_in_trick


class Step(NamedTuple):
    cards: Cards
    table: Play
    """Without its cards, so that plays which are equally hard to beat are equal."""
    points: int
    own_bonus: int
    """Earned only if the play stands."""
    pooled_bonus: int
    left: "Hand"

    @classmethod
    def of(cls, rules: Rules, play: Play, left: "Hand") -> "Step":
        bonus = bonus_for(rules, play)
        pooled = bonus * stays_in_trick(rules, play)
        table = Play(play.shape, (), play.rank, play.length, play.strength)
        return cls(play.cards, table, card_points(play.cards), bonus - pooled, pooled, left)


class Hand:
    """Compared by identity, which is quick: `Hands` makes one for all the hands that play alike."""

    def __init__(self, cards: Cards) -> None:
        self.cards = cards
        self.steps: dict[Play | None, list[Step]] = {}


class Hands:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._made: dict[Cards, Hand] = {}

    def of(self, cards: Cards) -> Hand:
        """The cards are sorted."""
        if cards not in self._made:
            alike = tuple(card for group in by_rank(cards).values() for card in _plain_suits(group))
            self._made[cards] = self._made.setdefault(alike, Hand(alike))
        return self._made[cards]

    def steps(self, cards: Cards, to_beat: Play | None) -> list[Step]:
        """One for each play that leaves a different hand or table, the longest first."""
        found: dict[tuple[Play, Hand], Step] = {}
        for play in _every_play(self._rules, cards, to_beat):
            step = Step.of(self._rules, play, self.of(without(cards, play.cards)))
            found.setdefault((step.table, step.left), step)
        return sorted(found.values(), key=lambda step: -len(step.cards))


def _suits_matter(cards: Sequence[Card]) -> bool:
    """Whether these sorted cards hold a 筒子, or are enough for a 地炸 of one rank."""
    return any(map(eq, cards, cards[2:])) or (len(cards) >= 8 and max(map(len, by_rank(cards).values())) >= 8)


def _plain_suits(group: list[Card]) -> Sequence[Card]:
    """The cards of one rank, in fixed suits unless they hold a 筒子 or could hold a 地炸."""
    rank = group[0].rank
    if rank > TWO or _suits_matter(group):
        return group
    return _spread_over_suits(rank, len(group))


@cache
def _spread_over_suits(rank: int, count: int) -> Cards:
    return tuple(sorted(Card(4 * rank + at % 4) for at in range(count)))


def _every_play(rules: Rules, hand: Cards, to_beat: Play | None) -> Iterator[Play]:
    """The engine's plays, with each choice of kickers, and each way to spare a 筒子."""
    groups, has_suits = by_rank(hand), _suits_matter(hand)
    bodies: dict[Cards, int] = {}
    for cards in playable(rules, hand, to_beat):
        play = read_play(rules, cards, to_beat)
        yield play
        if play.shape in (Shape.TRIPLE, Shape.PLANE):
            span = range(play.rank - play.length + 1, play.rank + 1)
            bodies |= dict.fromkeys(_bodies([groups[rank] for rank in span], 3), play.length)
        elif has_suits and play.shape in (Shape.SINGLE, Shape.PAIR, Shape.PAIR_RUN):
            span = range(play.rank - play.length + 1, play.rank + 1)
            for body in _bodies([groups[rank] for rank in span], len(cards) // play.length):
                if body != cards:
                    yield play._replace(cards=body)
    for body, length in bodies.items():
        rest = without(hand, body)
        for count in range(rules.kickers_a_triple * length + 1):
            for kickers in dict.fromkeys(combinations(rest, count)):
                yield read_play(rules, body + kickers, to_beat)


def _bodies(groups: Iterable[list[Card]], width: int) -> list[Cards]:
    bodies: list[Cards] = [()]
    for group in groups:
        picks = dict.fromkeys(combinations(group, width)) if _suits_matter(group) else [tuple(group[:width])]
        bodies = [body + pick for body in bodies for pick in picks]
    return bodies
