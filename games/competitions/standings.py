"""Who is ahead. Ranked by points, then by margin, then by total; those still level share a place."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from games.models import Board, Competition, Entrant, Heat, Match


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
    heat: Heat
    seat: int
    points: Fraction
    margin: Fraction = Fraction()
    total: int = 0


def standings(competition: Competition) -> list[Standing]:
    rows = {entrant.pk: Standing([entrant]) for entrant in competition.entrants.all()}
    for outcome in (
        _duplicate_outcomes(competition) if competition.duplicate_deals else _outcomes(competition)
    ):
        if row := rows.get(outcome.heat.lineup[outcome.seat]):
            row.played += 1
            row.points += outcome.points
            row.margin += outcome.margin
            row.total += outcome.total
    for entrant_id in list(rows):
        if entrant_id in rows and (partner := rows.pop(rows[entrant_id].entrants[0].partner_id or 0, None)):
            rows[entrant_id].entrants += partner.entrants
    ranked = sorted(rows.values(), key=lambda row: row.order)
    for row in ranked:
        row.place = 1 + sum(other.order < row.order for other in ranked)
    return ranked


def _settled_boards(competition: Competition) -> list[Board]:
    boards = Board.objects.filter(
        heat__competition=competition, match__settled_at__isnull=False, match__sealed=False
    )
    return list(boards.select_related("heat", "match").prefetch_related("match__results"))


def _margins(board: Board) -> Iterator[tuple[int, int, list[int], Fraction]]:
    """For each seat: its index, its total, the other sides' totals, and its margin over them."""
    results = board.match.results.all()
    totals = {result.side: result.total for result in results}
    for result in results:
        others = [total for side, total in totals.items() if side != result.side]
        yield result.index, result.total, others, result.total - Fraction(sum(others), len(others))


def _matchpoints(mine: Fraction | int, others: list[Fraction] | list[int]) -> int:
    return sum(2 * (mine > other) + (mine == other) for other in others)


def _outcomes(competition: Competition) -> Iterator[_Outcome]:
    for board in _settled_boards(competition):
        for seat, total, others, margin in _margins(board):
            yield _Outcome(board.heat, seat, Fraction(_matchpoints(total, others)), margin, total)


def _duplicate_outcomes(competition: Competition) -> Iterator[_Outcome]:
    """Only of rounds that have ended. A deal that a table did not finish counts as average."""
    same_cards: defaultdict[tuple[int, int, int], dict[int, tuple[Fraction, int]]] = defaultdict(dict)
    for board in _settled_boards(competition):
        if board.match.status == Match.Status.FINISHED:
            for seat, total, _others, margin in _margins(board):
                same_cards[board.heat.round, board.number, seat][board.heat_id] = margin, total
    ended = competition.round - (competition.status == Competition.Status.PLAYING)
    for heat in competition.heats.filter(round__lte=ended):
        for deal in range(1, competition.duplicate_deals + 1):
            for seat in range(competition.players):
                rivals = dict(same_cards[heat.round, deal, seat])
                finished = heat.pk in rivals
                margin, total = rivals.pop(heat.pk, (Fraction(), 0))
                margins = [other for other, _total in rivals.values()]
                if not finished or not margins:
                    yield _Outcome(heat, seat, Fraction(50))
                else:
                    share = Fraction(50 * _matchpoints(margin, margins), len(margins))
                    yield _Outcome(heat, seat, share, margin - sum(margins) / Fraction(len(margins)), total)
