"""Splitting a hand into the shapes in which it is meant to be played."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from games.engine import Card, Cards, Play, Rules, Shape, big_shapes, read_play
from games.engine.cards import TWO, by_rank, without


class Split(NamedTuple):
    rules: Rules
    bigs: list[Play]
    """Bombs and better, weakest first."""
    loose: dict[int, Cards]
    """By rank, from low to high: the one, two or three cards that belong to no big shape."""

    @classmethod
    def of(cls, rules: Rules, hand: Iterable[Card]) -> "Split":
        bigs: list[Play] = []
        loose: dict[int, Cards] = {}
        for rank, group in by_rank(hand).items():
            own, rest = _split_rank(rules, tuple(group))
            bigs += own
            if rest:
                loose[rank] = rest
        return cls(rules, sorted(bigs, key=lambda play: play.strength), loose)

    def without(self, cards: Cards) -> "Split":
        """After playing these loose cards."""
        loose = dict(self.loose)
        for rank, taken in by_rank(cards).items():
            loose[rank] = without(loose[rank], taken)
        return Split(self.rules, self.bigs, {rank: group for rank, group in loose.items() if group})

    def runs(self, width: int) -> list[Cards]:
        """The loose pairs or triples, with neighbouring ranks joined."""
        runs: list[Cards] = []
        for rank, group in self.loose.items():
            if len(group) != width:
                continue
            if runs and runs[-1][-1].rank == rank - 1 and rank <= self.rules.run_top(width):
                runs[-1] += group
            else:
                runs.append(group)
        return runs

    def singles(self) -> list[Cards]:
        return [group for group in self.loose.values() if len(group) == 1]

    def kickers(self, body: Cards, wants_points: bool) -> Cards:
        """The junk that a triple or plane can carry away: singles, then pairs, the lowest first."""
        room = len(body) // 3 * self.rules.kickers_a_triple
        spare = [group for group in self.loose.values() if len(group) <= 2]
        if sum(map(len, spare)) > room:
            spare = [group for group in spare if group[0].rank < TWO]
        appeal = -1 if wants_points else 0.3
        spare.sort(key=lambda group: group[0].rank + 5 * len(group) + appeal * group[0].points)
        chosen: Cards = ()
        for group in spare:
            if len(chosen) + len(group) <= room:
                chosen += group
        return chosen

    def small_turns(self) -> int:
        """How many turns the loose cards need."""
        planes = self.runs(3)
        room = sum(map(len, planes)) // 3 * self.rules.kickers_a_triple
        turns = len(planes)
        for size in sorted(map(len, self.singles() + self.runs(2))):
            if size <= room:
                room -= size
            else:
                turns += 1
        return turns


@lru_cache(16384)
def _split_rank(rules: Rules, group: Cards) -> tuple[tuple[Play, ...], Cards]:
    """Its bombs and better, and its loose cards."""
    bigs = _better_than_bombs(rules, list(group))
    rest = without(group, sum(bigs, ()))
    if len(rest) >= 4:
        bigs, rest = [*bigs, rest], ()
    return tuple(read_play(rules, cards) for cards in bigs), rest


def _better_than_bombs(rules: Rules, group: list[Card]) -> list[Cards]:
    if len(group) < 3:
        return []
    stacks = [(card,) * group.count(card) for card in dict.fromkeys(group)]
    identical = [stack for stack in stacks if len(stack) >= 3]
    holds_dizha = len(stacks) == 4 and min(map(len, stacks)) >= 2 and rules.has_dizha
    if holds_dizha and (big_shapes(rules)[-1] is Shape.DIZHA or not identical):
        return [tuple(card for stack in stacks for card in stack[:2])]
    return identical
