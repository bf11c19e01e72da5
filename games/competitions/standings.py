"""Who is ahead, and in duplicate who was compared with whom. Those who are level share a place."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain, groupby, product
from operator import add
from typing import NamedTuple

from games import engine
from games.models import Competition, Entrant, Result
from games.models.match import PLAYED_TO_THE_END, Absence


class Outcome(NamedTuple):
    """Of one board, or of several added up."""

    played: int = 0
    points: Fraction = Fraction()
    """Two for each side placed lower, one for a tie. In duplicate, the share of comparisons won, of 100."""
    margin: Fraction = Fraction()
    """Own total less the mean of the other sides' totals."""
    total: int = 0
    no_shows: int = 0
    by_bot: int = 0

    def plus(self, other: "Outcome") -> "Outcome":
        return Outcome._make(map(add, self, other))


_NO_SHOW = Outcome(no_shows=1)
_AVERAGE = Outcome(1, Fraction(50))


@dataclass
class Standing:
    entrants: list[Entrant]
    outcome: Outcome = field(default_factory=Outcome)
    place: int = 0
    withdrawn: bool = False
    """And so has missed a round, or will."""

    @property
    def figures(self) -> tuple[float, float, int]:
        return round(float(self.outcome.points), 1), round(float(self.outcome.margin), 1), self.outcome.total

    def order(self, is_duplicate: bool) -> tuple[int | Fraction, ...]:
        """In duplicate a total comes from other cards than the next one's, so it settles nothing."""
        played, points, margin, total, no_shows, _by_bot = self.outcome
        never_came = not played and no_shows > 0
        return (
            never_came,
            not played,
            self.withdrawn,
            -points,
            no_shows,
            -margin,
            0 if is_duplicate else -total,
        )


class Compared(NamedTuple):
    """One of those who held the same cards."""

    entrant_ids: list[int | None]
    margins: list[float | None]
    """At their own table, for each deal. None where it was not compared."""
    points: float


class _Place(NamedTuple):
    heat_id: int
    seat: int
    board: int


class _Score(NamedTuple):
    at: _Place
    outcome: Outcome
    """In an ordinary round, had its holder come."""
    came: bool
    is_finished: bool


def standings(competition: Competition) -> list[Standing]:
    rows: dict[int, Standing] = {}
    for entrant in competition.entrants.exclude(asking=True, withdrawn=False):
        rows.setdefault(entrant.entry_id, Standing([])).entrants.append(entrant)
    last_lineups = competition.heats.filter(round=competition.round).values_list("lineup", flat=True)
    missed_nothing = set() if competition.has_a_round_to_come else set(chain.from_iterable(last_lineups))
    for row in rows.values():
        row.withdrawn = all(each.withdrawn and each.pk not in missed_nothing for each in row.entrants)
    is_playing = competition.status == Competition.Status.PLAYING
    rounds = [
        _ended_round(competition, competition.key, number)
        for number in range(1, competition.round + (not is_playing))
    ]
    # A duplicate round counts only once it has ended.
    if is_playing and not competition.duplicate_deals:
        rounds.append(_round(competition, competition.round))
    for outcomes in rounds:
        for entry_id in outcomes.keys() & rows.keys():
            rows[entry_id].outcome = rows[entry_id].outcome.plus(outcomes[entry_id])
    order = partial(Standing.order, is_duplicate=bool(competition.duplicate_deals))
    ranked = sorted(rows.values(), key=order)
    for at, row in enumerate(ranked):
        row.place = ranked[at - 1].place if at and order(ranked[at - 1]) == order(row) else at + 1
    return ranked


def comparisons(competition: Competition, number: int) -> list[list[Compared]]:
    """Of a duplicate round that has ended. For each side, all who sat there, the best first."""
    lineups = dict(competition.heats.filter(round=number).values_list("pk", "lineup"))
    scores = list(_scores(list(lineups)))
    outcomes = _duplicate_outcomes(competition, list(lineups), scores)
    margins = {score.at: float(score.outcome.margin) for score in scores if score.is_finished}
    sides = engine.Rules.among(competition.options).sides

    def compared(heat_id: int, side: int) -> Compared:
        boards = range(1, competition.duplicate_deals + 1)
        seats = range(side, competition.players, sides)
        points = max(sum(outcomes[_Place(heat_id, seat, board)].points for board in boards) for seat in seats)
        own = [margins.get(_Place(heat_id, side, board)) for board in boards]
        return Compared(lineups[heat_id][side::sides], own, round(float(points), 1))

    return [
        sorted((compared(heat_id, side) for heat_id in lineups), key=lambda each: -each.points)
        for side in range(sides)
    ]


@lru_cache(maxsize=64)
def _ended_round(competition: Competition, key: str, number: int) -> dict[int, Outcome]:
    return _round(competition, number)


def _round(competition: Competition, number: int) -> dict[int, Outcome]:
    """Each entry's outcome. A fixed pair scores a board once, if either of them came to it."""
    lineups = dict(competition.heats.filter(round=number).values_list("pk", "lineup"))
    entry_of = {
        entrant.pk: entrant.entry_id for entrant in competition.entrants.only("partner", "competition")
    }
    scores = list(_scores(list(lineups)))
    if competition.duplicate_deals:
        by_place = _duplicate_outcomes(competition, list(lineups), scores)
    else:
        by_place = {score.at: score.outcome if score.came else _NO_SHOW for score in scores}
    by_board = defaultdict(list)
    for at, outcome in by_place.items():
        if entry_id := entry_of.get(lineups[at.heat_id][at.seat]):
            by_board[entry_id, at.board].append(outcome)
    sums: dict[int, Outcome] = defaultdict(Outcome)
    for (entry_id, _board), outcomes in by_board.items():
        scored = max(outcomes, key=lambda outcome: outcome.played)
        by_bot = scored.played and any(outcome.by_bot or outcome.no_shows for outcome in outcomes)
        sums[entry_id] = sums[entry_id].plus(scored._replace(by_bot=int(by_bot)))
    return sums


def _scores(heat_ids: list[int]) -> Iterator[_Score]:
    results = Result.objects.filter(match__board__heat__in=heat_ids).order_by("match_id")
    board = "match__board__heat", "match__board__number", "match__ending"
    rows = results.values_list(*board, "index", "side", "place", "total", "absence", "by_bot")
    for (heat_id, number, ending), same_match in groupby(rows, key=lambda row: row[:3]):
        seats = [row[3:] for row in same_match]
        sides = {side: (place, total) for _seat, side, place, total, *_marks in seats}
        for seat, side, place, total, absence, by_bot in seats:
            places, totals = zip(*(sides[other] for other in sides if other != side), strict=True)
            points = sum((other >= place) + (other > place) for other in places)
            outcome = Outcome(
                1, Fraction(points), total - Fraction(sum(totals), len(totals)), total, 0, by_bot
            )
            yield _Score(
                _Place(heat_id, seat, number),
                outcome,
                absence != Absence.NO_SHOW,
                ending in PLAYED_TO_THE_END,
            )


def _duplicate_outcomes(
    competition: Competition, heat_ids: list[int], scores: list[_Score]
) -> dict[_Place, Outcome]:
    """A deal that a table did not finish, or finished alone, counts as average for those who were there."""
    compared = dict(_compared([score for score in scores if score.is_finished]))
    came, outcomes = {score.at: score.came for score in scores}, {}
    for heat_id, seat in product(heat_ids, range(competition.players)):
        was_there = True
        for board in range(1, competition.duplicate_deals + 1):
            at = _Place(heat_id, seat, board)
            was_there = came.get(at, was_there)
            outcomes[at] = compared.get(at, _AVERAGE) if was_there else _NO_SHOW
    return outcomes


def _compared(scores: list[_Score]) -> Iterator[tuple[_Place, Outcome]]:
    same_cards = defaultdict(list)
    for score in scores:
        same_cards[score.at.board, score.at.seat].append(score)
    for holders in same_cards.values():
        if not (rivals := len(holders) - 1):
            continue
        margins = [score.outcome.margin for score in holders]
        # Margins are halves at the finest, which floats hold exactly and compare far faster.
        ascending, all_margins = sorted(map(float, margins)), sum(margins)
        for score, margin in zip(holders, margins, strict=True):
            # Two for each that is lower, and one for each other that is equal.
            halves = bisect_left(ascending, float(margin)) + bisect_right(ascending, float(margin)) - 1
            above_the_mean = margin - (all_margins - margin) / rivals
            yield (
                score.at,
                score.outcome._replace(points=Fraction(50 * halves, rivals), margin=above_the_mean),
            )
