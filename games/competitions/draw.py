"""The draw: tables at which nobody has an opponent, a drawn partner or a bot that they have had before.

A table of two sides that are given is a matching, which is exact. Any other is found by swapping seats.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

Lineup = list[int | None]
"""An entrant's id for each seat, or None for a bot."""

_BOT = 0
# What each repeat costs. Merely sharing a table with a bot again, or two bots sharing one, costs far less.
_COSTS = {"partner": 2.0, "opponent": 1.0, "table": 0.02}
_BOTS_TOGETHER = 0.05
_SWAPS_AN_ENTRANT, _MOST_SWAPS = 1500, 20_000
# A swap that adds one repeat is kept once in about 50 tries, which gets the search out of a dead end.
_TEMPERATURE = 0.25


class Field(NamedTuple):
    size: int
    order: Sequence[int]
    """The entrants. Neighbours in it sit together where they can."""
    partners: Mapping[int, int]
    """Of the fixed pairs, both ways."""
    picks: Mapping[int, int]
    """Entrants by the place that they picked, counted through the tables."""

    @property
    def table_count(self) -> int:
        return math.ceil(max(len(self.order), max(self.picks, default=0) + 1) / self.size)


class _Memory:
    def __init__(self, field: Field, earlier: Iterable[Lineup]) -> None:
        self._field = field
        self._met = Counter(meeting for lineup in earlier for meeting in self._meetings(lineup))

    def cost(self, lineup: Lineup) -> float:
        repeats = sum(_COSTS[meeting[0]] * self._met[meeting] for meeting in self._meetings(lineup))
        return repeats + _BOTS_TOGETHER * math.comb(lineup.count(None), 2) * any(lineup)

    def _meetings(self, lineup: Lineup) -> set[tuple[str, int, int]]:
        meetings = set()
        for (seat, one), (other_seat, other) in combinations(enumerate(each or _BOT for each in lineup), 2):
            low, high = (one, other) if one < other else (other, one)
            if high == _BOT or self._field.partners.get(high) == low:
                continue
            are_partners = len(lineup) == 4 and other_seat == opposite(seat)
            meetings.add(("partner" if are_partners else "opponent", low, high))
            if low == _BOT:
                meetings.add(("table", low, high))
        return meetings


def opposite(place: int) -> int:
    return place ^ 2


def draw(field: Field, earlier: Iterable[Lineup], dice: random.Random) -> list[Lineup]:
    memory = _Memory(field, earlier)
    sides_are_given = field.size == 2 or len(field.partners) == len(field.order)
    if sides_are_given and not field.picks:
        return _matched(field, memory, dice)
    tables = [lineup for lineup in _swapped(field, memory, dice) if any(lineup)]
    _leave_the_bots_to_the_last(field, memory, tables)
    return tables


def _entries(field: Field) -> Iterator[tuple[int, ...]]:
    """Each single entrant and each fixed pair, in order."""
    seen: set[int] = set()
    for entrant in field.order:
        if entrant not in seen:
            entry = (entrant, field.partners[entrant]) if entrant in field.partners else (entrant,)
            seen.update(entry)
            yield entry


def _matched(field: Field, memory: _Memory, dice: random.Random) -> list[Lineup]:
    """With the fewest repeats, then with the bot as low as can be, and then closest to the order."""
    # Imported here, since most sites never draw a round and it is large.
    import rustworkx

    sides: list[Sequence[int | None]] = list(_entries(field))
    sides += [[None] * (field.size // 2)] * (len(sides) % 2)

    def lineup_of(one: int, other: int) -> Lineup:
        return [each for seats in zip(sides[one], sides[other], strict=True) for each in seats]

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(sides)))
    # Each outweighs all of the next together.
    a_repeat, a_step_for_the_bot = len(sides) ** 4, len(sides) ** 3
    for one, other in combinations(range(len(sides)), 2):
        apart = (other - one) ** 2 if any(sides[other]) else (other - one) * a_step_for_the_bot
        graph.add_edge(one, other, int(memory.cost(lineup_of(one, other))) * a_repeat + apart)
    dearest = max(graph.edges())
    pairs = rustworkx.max_weight_matching(
        graph, max_cardinality=True, weight_fn=lambda cost: dearest + 1 - cost
    )
    # In duplicate the seat decides the cards, so the better side must not always get the first.
    return [lineup_of(*dice.sample(pair, 2)) for pair in sorted(map(sorted, pairs))]


def _in_order(field: Field) -> list[Lineup]:
    """Picked seats stand, and the rest are filled a side at a time, so that a pair always finds one."""
    size, places = field.size, dict(field.picks)
    seats = (0, 2, 1, 3) if size == 4 else range(size)
    every_place = [table * size + seat for table in range(field.table_count + len(places)) for seat in seats]
    for first, *second in _entries(field):
        if first not in field.picks.values():
            place = next(
                at for at in every_place if not (at in places or (second and opposite(at) in places))
            )
            places.update(zip((place, opposite(place)), (first, *second), strict=False))
    tables = [[places.get(at + seat) for seat in range(size)] for at in range(0, max(places) + 1, size)]
    for table in tables if size == 4 and not field.picks else ():
        # The first and the fourth against the two between them.
        if not field.partners.keys() & table:
            table[2], table[3] = table[3], table[2]
    return tables


def _swapped(field: Field, memory: _Memory, dice: random.Random) -> list[Lineup]:
    """Swaps seats of a table that has a repeat with those of one near it, until none has."""
    tables = _in_order(field)
    costs = list(map(memory.cost, tables))
    least, best = sum(costs), tables[:]
    for _swap in range(min(_MOST_SWAPS, _SWAPS_AN_ENTRANT * len(field.order))):
        if not any(costs):
            break
        here = dice.choices(range(len(tables)), costs)[0]
        there = min(max(round(dice.gauss(here, 1.5)), 0), len(tables) - 1)
        changed = {at: tables[at][:] for at in (here, there)}
        if not _swap_seats(field, changed[here], changed[there], dice):
            continue
        new_costs = {at: memory.cost(lineup) for at, lineup in changed.items()}
        rise = sum(cost - costs[at] for at, cost in new_costs.items())
        if rise <= 0 or dice.random() < math.exp(-rise / _TEMPERATURE):
            for at, lineup in changed.items():
                tables[at], costs[at] = lineup, new_costs[at]
            if sum(costs) < least:
                least, best = sum(costs), tables[:]
    return best


def _leave_the_bots_to_the_last(field: Field, memory: _Memory, tables: list[Lineup]) -> None:
    """Whoever sits with a bot changes places with the lowest who can, without adding a repeat."""
    free = [each for each in field.order if each not in field.partners and each not in field.picks.values()]
    table_of = {each: table for table in tables for each in table}
    for rank, higher in enumerate(free):
        for lower in reversed(free[rank + 1 :]) if None in table_of[higher] else ():
            here, there = table_of[higher], table_of[lower]
            if None in there:
                continue
            swapped = [
                [{higher: lower, lower: higher}.get(each or _BOT, each) for each in at]
                for at in (here, there)
            ]
            if sum(map(memory.cost, swapped)) <= memory.cost(here) + memory.cost(there):
                here[:], there[:] = swapped
                table_of[higher], table_of[lower] = there, here
                break


def _swap_seats(field: Field, one: Lineup, other: Lineup, dice: random.Random) -> bool:
    """Whether it could. A fixed pair moves together, and a picked seat not at all."""
    swaps = [(dice.randrange(field.size), dice.randrange(field.size))]
    mine, theirs = swaps[0]
    if one[mine] in field.partners or other[theirs] in field.partners:
        swaps.append((opposite(mine), opposite(theirs)))
    if any(one[at] in field.picks.values() or other[to] in field.picks.values() for at, to in swaps):
        return False
    for at, to in swaps:
        one[at], other[to] = other[to], one[at]
    return True
