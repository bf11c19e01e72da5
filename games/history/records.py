"""A stored match as a `dtz-record`."""

from collections import defaultdict
from typing import Any

from games.engine.record import write_record
from games.models import Match
from games.models.options import rules_from
from games.table.policy import policy_of
from games.table.store.reading import last_occupants


def may_open(match: Match, user_id: int | None) -> bool:
    """Whoever has the link may, unless it is a club's or other tables are still to play its cards."""
    if match.sealed:
        return False
    return policy_of(match.room).admits(user_id) or match.players.of(user_id).exists()


def record_of(match: Match) -> dict[str, Any]:
    """Never includes a deal that is still in play, nor a preset one that was not dealt."""
    deals = match.deals.filter(number__lte=match.deal_number)
    if match.status == Match.Status.IN_PROGRESS:
        deals = deals.filter(score__isnull=False)
    # The deals are read first: one that has its score by then has all its moves.
    shown = list(deals)
    moves = defaultdict(list)
    for move in match.moves.values_list("deal_number", "cards", "by", named=True):
        moves[move.deal_number].append(move)
    record = write_record(
        match.rules if rules_from(match.rules) else {},
        map(str, last_occupants(match.players.all())),
        match.first_leader,
        [(deal.hands, [move.cards for move in moves[deal.number]]) for deal in shown],
        dissolved=match.status == Match.Status.DISSOLVED,
    )
    for written, deal in zip(record["deals"], shown, strict=True):
        written["made_by"] = [move.by for move in moves[deal.number]]
    record["started_at"] = match.started_at.isoformat(timespec="seconds")
    if match.settled_at:
        record["results"] = list(match.results.values("place", "absence", "by_bot"))
    return record
