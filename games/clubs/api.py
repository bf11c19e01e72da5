"""My clubs, and their standings."""

from datetime import date
from typing import Annotated, Any, Literal

from django.utils import timezone
from ninja import Router
from ninja.params.functions import Query
from pydantic import Field

from dtz_site.common.http import shareable
from games.api.access import TokenRequest
from games.api.errors import Failure, answers
from games.api.schemas import Answer, Key
from games.models import Member
from games.refusals import Code

from . import standings as club_standings
from .periods import Period

_EVENING = Query(None, description="One in the period, from 2000 to 2999. By default, today's.")
router = Router(tags=["Clubs"])


class Club(Answer):
    key: str
    """Also the secret part of the link by which people join."""
    url: str
    name: str
    time_zone: str
    my_name: str
    is_steward: bool


class Clubs(Answer):
    clubs: list[Club]


class ClubStanding(Answer):
    place: int
    member: int
    """An id within the club."""
    name: str
    matches: int
    wins: int
    win_rate: float
    """From 0 to 1."""
    net: float
    """It ranks the rows. Over the matches, the sum of the side's total less the mean of all sides'."""
    total: int
    best_partner: str | None


class ClubStandings(Answer):
    span: str
    first: date | None
    """The period's first evening. Null for all time."""
    last: date | None
    standings: list[ClubStanding]


Evening = Annotated[date, Field(ge=date(2000, 1, 1), le=date(2999, 12, 31))]


@router.get("/me/clubs", response=answers(Clubs), summary="My clubs")
def my_clubs(request: TokenRequest) -> Any:
    """A bot account is in none."""
    mine = Member.objects.of(request.auth.user_id).current().select_related("club")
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
    response=answers(ClubStandings, 422),
    summary="A club's standings",
)
def standings_of_club(
    request: TokenRequest,
    key: Key,
    span: Literal["evening", "week", "month", "year", "all"] = "all",
    evening: Evening | None = _EVENING,
) -> Any:
    """For its members. An evening lasts until 05:00 in the club's time zone, and a year from 春节 to 春节."""
    mine = (
        member.club for member in Member.objects.of(request.auth.user_id).current().select_related("club")
    )
    club = next((each for each in mine if key in (each.key, *each.former_keys)), None)
    if club is None:
        raise Failure(Code.MEMBERS_ONLY)
    period = Period.of(span, evening or club.evening_of(timezone.now()))
    return {
        **({"span": span, "first": None, "last": None} if span == "all" else period._asdict()),
        "standings": [
            {
                **{name: getattr(standing, name) for name in ("matches", "wins", "win_rate", "net", "total")},
                "place": place,
                "member": standing.member.pk,
                "name": standing.member.name,
                "best_partner": partner and partner.name,
            }
            for place, standing, partner in club_standings.standings(club, period)
        ],
    }
