"""A stored match as a record, and what a record tells besides its cards."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from games.engine.record import write_record
from games.models import Match, Player
from games.models.options import rules_from
from games.table.policy import policy_of
from games.table.store.reading import last_occupants

SCORE_SHEET_FORMAT = "dtz-score/1"

_Points = Annotated[int, Field(ge=-99_999, le=99_999)]
_Moment = Annotated[
    AwareDatetime, Field(ge=datetime(2000, 1, 1, tzinfo=UTC), le=datetime(3000, 1, 1, tzinfo=UTC))
]


class SeatResult(BaseModel):
    place: int = Field(ge=1, le=4)
    absence: Literal["", "left", "away", "gone", "no_show"] = ""
    by_bot: bool = False
    rating_after: _Points | None = None
    rating_change: _Points | None = None


class Occupancy(BaseModel):
    seat: int = Field(ge=0, le=3)
    name: str = Field(max_length=80)
    arrival: Player.Arrival
    since_move: int = Field(ge=0)


class Particulars(BaseModel):
    """The site's own keys in a record. A match's page is drawn from these, so an upload's is the same."""

    started_at: _Moment | None = None
    ending: str = Field("", max_length=20)
    coached: bool = False
    played_on: bool = False
    results: list[SeatResult] | None = None
    occupancies: list[Occupancy] = Field([], max_length=200)
    """Only if a seat changed hands."""


def may_open(match: Match, user_id: int | None) -> bool:
    """Whoever has the link may, unless it is a club's or other tables are still to play its cards."""
    if match.sealed or (match.daily and not match.daily.shows_cards_to(user_id)):
        return False
    kept_it = match.offline and user_id is not None and match.score_sheet.user_id == user_id
    return kept_it or policy_of(match.room).admits(user_id) or match.players.of(user_id).exists()


def record_of(match: Match) -> dict[str, Any]:
    """Never includes a deal that is still in play, nor a preset one that was not dealt."""
    players = list(match.players.all())
    names, rules = list(map(str, last_occupants(players))), match.rules if rules_from(match.rules) else {}
    if match.offline:
        sheet = {
            "format": SCORE_SHEET_FORMAT,
            "rules": rules,
            "names": names,
            "deals": match.score_sheet.deals,
        }
        return sheet | particulars_of(match, players)
    deals = match.deals.filter(number__lte=match.deal_number)
    if match.status == Match.Status.IN_PROGRESS:
        deals = deals.filter(score__isnull=False)
    # The deals are read first: one that has its score by then has all its moves.
    shown = list(deals)
    moves = defaultdict(list)
    for move in match.moves.values_list("deal_number", "cards", "by", named=True):
        moves[move.deal_number].append(move)
    record = write_record(
        rules,
        names,
        match.first_leader,
        [(deal.hands, [move.cards for move in moves[deal.number]]) for deal in shown],
        dissolved=match.status == Match.Status.DISSOLVED,
    )
    for written, deal in zip(record["deals"], shown, strict=True):
        written["made_by"] = [move.by for move in moves[deal.number]]
    return record | particulars_of(match, players)


def particulars_of(match: Match, players: list[Player]) -> dict[str, Any]:
    written: dict[str, Any] = {
        "started_at": match.started_at.isoformat(timespec="seconds"),
        "ending": match.ending,
        "coached": match.coached,
        "played_on": match.is_played_on,
    }
    if results := list(match.results.values(*SeatResult.model_fields)):
        written["results"] = results
    if any(each.arrival != Player.Arrival.START for each in players):
        written["occupancies"] = [
            {"seat": each.index, "name": str(each), "arrival": each.arrival, "since_move": each.since_move}
            for each in players
        ]
    return written
