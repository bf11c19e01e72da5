"""Competitions, and their standings."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import Q
from ninja import Router

from dtz_site.common.http import shareable
from games import engine, models
from games.api.access import TokenRequest
from games.api.errors import ApiCode, Failure, answers
from games.api.schemas import Answer, Key, Rules
from games.models import Member
from games.refusals import Code

from . import organising
from .standings import standings

router = Router(tags=["Competitions"])


class CompetitionSummary(Answer):
    key: str
    url: str
    name: str
    status: Literal["entering", "playing", "resting", "finished", "cancelled"]
    players: int
    """At a table."""
    round: int
    """The latest that has been drawn; 0 before the first."""
    rounds: int
    duplicate_deals: int
    """Deals a round in a duplicate competition; otherwise 0."""
    starts_at: datetime | None


class Competitions(Answer):
    competitions: list[CompetitionSummary]


class CompetitionStanding(Answer):
    place: int
    names: list[str]
    """Two for a fixed pair."""
    played: int
    points: float
    margin: float
    total: int
    no_shows: int
    withdrawn: bool


class Competition(CompetitionSummary):
    rules: Rules
    standings: list[CompetitionStanding]
    """A duplicate round counts only once it has ended."""


@router.get("/competitions", response=answers(Competitions), summary="Competitions")
def competitions(request: TokenRequest) -> Any:
    """Those that the lobby lists, and the latest 100 that I run, have entered, or that are my clubs'."""
    user_id = request.auth.user_id
    of_my_clubs = Q(club__in=Member.objects.of(user_id).current().values("club"))
    mine = models.Competition.objects.filter((organising.involving(user_id) & Q(club=None)) | of_my_clubs)
    found = {*organising.listed(), *mine.defer("deals").order_by("-id")[:100]}
    return {"competitions": [_summary(request, each) for each in sorted(found, key=lambda each: -each.pk)]}


@router.get(
    "/competitions/{key}",
    response=answers(Competition, 404, 422),
    summary="A competition, with its standings",
)
def competition(request: TokenRequest, key: Key) -> Any:
    """As on the site, whoever has the key may read it, unless it is a club's."""
    found = models.Competition.objects.defer("deals").filter(key=key).first()
    if found is None:
        raise Failure(ApiCode.NOT_FOUND, "No competition has that key.")
    if (
        found.club_id
        and not Member.objects.of(request.auth.user_id).current().filter(club=found.club_id).exists()
    ):
        raise Failure(Code.MEMBERS_ONLY)
    return {
        **_summary(request, found),
        "rules": engine.Rules.among(found.options),
        "standings": [
            {
                **dict(zip(("points", "margin", "total"), row.figures, strict=True)),
                "place": row.place,
                "names": [entrant.name for entrant in row.entrants],
                "played": row.outcome.played,
                "no_shows": row.outcome.no_shows,
                "withdrawn": row.withdrawn,
            }
            for row in standings(found)
        ],
    }


def _summary(request: TokenRequest, stored: models.Competition) -> dict[str, Any]:
    names = CompetitionSummary.model_fields.keys() - {"url"}
    return {
        "url": shareable(request, stored.get_absolute_url()),
        **{name: getattr(stored, name) for name in names},
    }
