"""Myself, my clubs, competitions, and what the site shows to everyone."""

from datetime import date
from typing import Annotated, Any, Literal

from django.db.models import Q
from django.utils import timezone
from ninja import Router
from ninja.params.functions import Query
from pydantic import Field

from accounts.links import shareable
from games.clubs import standings as club_standings
from games.clubs.membership import memberships
from games.clubs.periods import Period
from games.competitions import organising
from games.competitions.standings import standings
from games.engine import Rules
from games.models import Competition
from games.ratings import skill
from games.table import Code

from .access import TokenRequest
from .errors import ApiCode, Failure, answers
from .matches import Key
from .schemas import reading as schemas

router = Router()

Evening = Annotated[date, Field(ge=date(2000, 1, 1), le=date(2999, 12, 31))]
_EVENING = Query(None, description="One in the period, from 2000 to 2999. By default, today's.")


@router.get("/me", response=answers(schemas.Me), summary="The token's account", tags=["Me"])
def me(request: TokenRequest) -> Any:
    """The quickest way to see that a token works."""
    user = request.auth.user
    return {
        **{name: getattr(user, name) for name in ("id", "username", "name", "is_bot")},
        "owner": user.owner and user.owner.name,
        "scope": request.auth.scope,
        "ratings": list(user.ratings.order_by("-players")),
    }


@router.get("/me/clubs", response=answers(schemas.Clubs), summary="My clubs", tags=["Clubs"])
def my_clubs(request: TokenRequest) -> Any:
    """A bot account is in none."""
    mine = memberships(request.auth.user_id).select_related("club")
    return {
        "clubs": [
            {
                **{name: getattr(member.club, name) for name in ("key", "name", "time_zone")},
                "url": shareable(request, member.club.get_absolute_url()),
                "my_name": member.name,
                "is_steward": member.is_steward,
            }
            for member in mine
        ]
    }


@router.get(
    "/clubs/{key}/standings",
    response=answers(schemas.ClubStandings, 422),
    summary="A club's standings",
    tags=["Clubs"],
)
def standings_of_club(
    request: TokenRequest,
    key: Key,
    span: Literal["evening", "week", "month", "all"] = "all",
    evening: Evening | None = _EVENING,
) -> Any:
    """For its members. An evening lasts until 05:00 in the club's time zone."""
    mine = (member.club for member in memberships(request.auth.user_id).select_related("club"))
    club = next((each for each in mine if key in (each.key, *each.former_keys)), None)
    if club is None:
        raise Failure(Code.MEMBERS_ONLY)
    period = Period.of(span, evening or club.evening_of(timezone.now()))
    return {
        **({"span": span, "first": None, "last": None} if span == "all" else period._asdict()),
        "standings": [
            {
                **{name: getattr(standing, name) for name in ("matches", "wins", "total")},
                "place": place,
                "member": standing.member.pk,
                "name": standing.member.name,
                "best_partner": partner and partner.name,
            }
            for place, standing, partner in club_standings.standings(club, period)
        ],
    }


@router.get(
    "/competitions", response=answers(schemas.Competitions), summary="Competitions", tags=["Competitions"]
)
def competitions(request: TokenRequest) -> Any:
    """Those that the lobby lists, and the latest 100 that I run, have entered, or that are my clubs'."""
    user_id = request.auth.user_id
    of_my_clubs = Q(club__in=memberships(user_id).values("club"))
    mine = Competition.objects.filter((organising.involving(user_id) & Q(club=None)) | of_my_clubs)
    found = {*organising.listed(), *mine.defer("deals").order_by("-id")[:100]}
    return {"competitions": [_summary(request, each) for each in sorted(found, key=lambda each: -each.pk)]}


@router.get(
    "/competitions/{key}",
    response=answers(schemas.Competition, 404, 422),
    summary="A competition, with its standings",
    tags=["Competitions"],
)
def competition(request: TokenRequest, key: Key) -> Any:
    """As on the site, whoever has the key may read it, unless it is a club's."""
    found = Competition.objects.defer("deals").filter(key=key).first()
    if found is None:
        raise Failure(ApiCode.NOT_FOUND, "No competition has that key.")
    if found.club_id and not memberships(request.auth.user_id).filter(club=found.club_id).exists():
        raise Failure(Code.MEMBERS_ONLY)
    return {
        **_summary(request, found),
        "rules": Rules.among(found.options),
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


@router.get(
    "/leaderboard", response=answers(schemas.Leaderboard, 422), summary="The leaderboard", tags=["Site"]
)
def leaderboard(request: TokenRequest, players: Annotated[int, Field(ge=2, le=4)] = 4) -> Any:
    """The first 100 at that number of players. Provisional ratings come after the others."""
    return {
        "leaders": [
            {**vars(rating), "place": place, "id": rating.user_id, "name": str(rating.user)}
            for place, rating in enumerate(skill.leaders(players), 1)
        ]
    }


def _summary(request: TokenRequest, stored: Competition) -> dict[str, Any]:
    names = schemas.CompetitionSummary.model_fields.keys() - {"url"}
    return {
        "url": shareable(request, stored.get_absolute_url()),
        **{name: getattr(stored, name) for name in names},
    }
