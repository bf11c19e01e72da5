"""Who is ahead. Ranked by points, then by margin, then by total; those still level share a place."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, product
from typing import Any, NamedTuple

from games.models import Competition, Entrant, Match, Result


@dataclass
class Standing:
    entrants: list[Entrant]
    played: int = 0
    points: Fraction = Fraction()
    """Two for each side beaten, one for a tie. In duplicate, the share of comparisons won: 100 a deal."""
    margin: Fraction = Fraction()
    """Own total less the mean of the other sides' totals, summed."""
    total: int = 0
    place: int = 0

    @property
    def figures(self) -> tuple[float, float, int]:
        return round(float(self.points), 1), round(float(self.margin), 1), self.total

    @property
    def order(self) -> tuple[bool, Fraction, Fraction, int]:
        return self.entrants[0].withdrawn, -self.points, -self.margin, -self.total


class _Outcome(NamedTuple):
    played: int
    points: Fraction
    margin: Fraction = Fraction()
    total: int = 0


class _Score(NamedTuple):
    """What a seat got from one board."""

    heat_id: int
    board: int
    seat: int
    total: int
    others: list[int]
    """The other sides' totals."""

    @property
    def margin(self) -> Fraction:
        return self.total - Fraction(sum(self.others), len(self.others))


def standings(competition: Competition) -> list[Standing]:
    rows = {entrant.pk: Standing([entrant]) for entrant in competition.entrants.all()}
    is_playing = competition.status == Competition.Status.PLAYING
    rounds = [
        _ended_round(competition, competition.key, number)
        for number in range(1, competition.round + (not is_playing))
    ]
    # A duplicate round counts only once it has ended.
    if is_playing and not competition.duplicate_deals:
        rounds.append(_round(competition, competition.round))
    for outcomes in rounds:
        for entrant_id, outcome in outcomes.items():
            if row := rows.get(entrant_id):
                row.played += outcome.played
                row.points += outcome.points
                row.margin += outcome.margin
                row.total += outcome.total
    for entrant_id in list(rows):
        if entrant_id in rows and (partner := rows.pop(rows[entrant_id].entrants[0].partner_id or 0, None)):
            rows[entrant_id].entrants += partner.entrants
    ranked = sorted(rows.values(), key=lambda row: row.order)
    for at, row in enumerate(ranked):
        row.place = ranked[at - 1].place if at and ranked[at - 1].order == row.order else at + 1
    return ranked


@lru_cache(maxsize=64)
def _ended_round(competition: Competition, key: str, number: int) -> dict[int, _Outcome]:
    return _round(competition, number)


def _round(competition: Competition, number: int) -> dict[int, _Outcome]:
    """Each entrant's outcome."""
    lineups = dict(competition.heats.filter(round=number).values_list("pk", "lineup"))
    if competition.duplicate_deals:
        by_seat = _duplicate_outcomes(competition, list(lineups))
    else:
        by_seat = {
            (score.heat_id, score.seat): _Outcome(
                1, Fraction(_matchpoints(score.total, sorted(score.others))), score.margin, score.total
            )
            for score in _scores(list(lineups))
        }
    return {lineups[heat_id][seat]: outcome for (heat_id, seat), outcome in by_seat.items()}


def _scores(heat_ids: list[int], **conditions: object) -> Iterator[_Score]:
    results = Result.objects.filter(match__board__heat__in=heat_ids, **conditions).order_by("match_id")
    rows = results.values_list("match__board__heat", "match__board__number", "index", "side", "total")
    for (heat_id, board), same_match in groupby(rows, key=lambda row: row[:2]):
        seats = [row[2:] for row in same_match]
        totals = {side: total for _seat, side, total in seats}
        for seat, side, total in seats:
            yield _Score(heat_id, board, seat, total, [totals[other] for other in totals if other != side])


def _matchpoints(mine: Any, ascending: Sequence[Any]) -> int:
    """Two for each of those that is lower, and one for each that is equal."""
    return bisect_left(ascending, mine) + bisect_right(ascending, mine)


def _duplicate_outcomes(competition: Competition, heat_ids: list[int]) -> dict[tuple[int, int], _Outcome]:
    """By heat and seat. A deal that a table did not finish, or finished alone, counts as average."""
    deals = competition.duplicate_deals
    average = _Outcome(deals, Fraction(50 * deals))
    outcomes = dict.fromkeys(product(heat_ids, range(competition.players)), average)
    same_cards = defaultdict(list)
    for score in _scores(heat_ids, match__status=Match.Status.FINISHED):
        same_cards[score.board, score.seat].append(score)
    for scores in same_cards.values():
        if not (rivals := len(scores) - 1):
            continue
        margins = [score.margin for score in scores]
        # Margins are halves at the finest, which floats hold exactly and compare far faster.
        ascending, all_margins = sorted(map(float, margins)), sum(margins)
        for score, margin in zip(scores, margins, strict=True):
            share = Fraction(50 * (_matchpoints(float(margin), ascending) - 1), rivals)
            so_far = outcomes[score.heat_id, score.seat]
            outcomes[score.heat_id, score.seat] = _Outcome(
                deals,
                so_far.points + share - 50,
                so_far.margin + margin - (all_margins - margin) / rivals,
                so_far.total + score.total,
            )
    return outcomes
