from datetime import date, datetime
from typing import Any, Literal

from pydantic import ConfigDict

from .base import Answer, Occupant, Rules
from .view import Status


class Rating(Answer):
    players: int
    """There is one rating for each number of players."""
    points: int
    matches: int
    provisional: bool


class Me(Answer):
    id: int
    username: str
    name: str
    """As others see it."""
    is_bot: bool
    owner: str | None
    """A bot's owner's name."""
    scope: Literal["read", "play"]
    """Of the token that asked."""
    ratings: list[Rating]


class Leader(Rating):
    place: int
    id: int
    name: str


class Leaderboard(Answer):
    leaders: list[Leader]


class Result(Answer):
    place: int
    score: int
    bonus: int
    end_reward: int
    total: int
    rating_change: int | None
    absence: str
    """Empty, or why the side ranks last: `left`, `away`, `gone` or `no_show`."""
    by_bot: bool
    """Autoplay or the clock made most of the seat's moves."""


class Player(Occupant):
    result: Result | None
    """Null until the match has been settled, which is a moment after it ends."""


class Match(Answer):
    key: str
    url: str
    status: Status
    rules: Rules | None
    """Null if what is stored is damaged."""
    rated: bool
    sealed: bool
    """Other tables of a duplicate round are still playing its cards, so its record does not open yet."""
    started_at: datetime
    ended_at: datetime | None
    my_seat: int | None
    players: list[Player]
    """The last occupant of each seat."""


class Matches(Answer):
    matches: list[Match]
    next: str | None
    """Send it as `before`, for the next page. Null on the last."""


class RecordedDeal(Answer):
    hands: list[str]
    """One text a seat, such as `5D 10C LJ`."""
    moves: list[str]
    """One text a turn: cards, or `pass`."""
    made_by: list[str]
    """For each move: `person` (a bot account too), `timeout`, `autoplay`, `bot` or `copied`."""


class Record(Answer):
    """A `dtz-record/1`, which `dtz referee` reads. It never holds a deal that is still in play."""

    model_config = ConfigDict(extra="allow")

    key: str
    """The match's."""
    format: str
    rules: dict[str, Any]
    """Options that are left out have their defaults."""
    names: list[str]
    first_leader: int
    deals: list[RecordedDeal]
    dissolved: bool
    started_at: str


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
    total: int
    best_partner: str | None


class ClubStandings(Answer):
    span: str
    first: date | None
    """The period's first evening. Null for all time."""
    last: date | None
    standings: list[ClubStanding]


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
