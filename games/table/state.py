"""A room with everything in it, as it stood at one revision."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from django.db.models import JSONField, Model
from django.utils import timezone

from games import engine
from games.models import Call, Glimpse, Match, Player, Room, Seat, Visitor, Vote
from games.models.match import turn_name
from games.models.occupant import shown_name
from games.models.room import Holders

from .policy import Policy, policy_of
from .verdicts import Outcome

Row = TypeVar("Row", bound=Model)


class Line(NamedTuple):
    """A chat message."""

    id: int
    user_id: int
    name: str
    text: str
    phrase: str
    withheld: bool
    thing: str
    target: int | None
    seconds: int


class Standing(NamedTuple):
    """One person's evening in a room."""

    name: str
    seat: int
    matches: int
    wins: int
    total: int
    avatar: str

    def __str__(self) -> str:
        return shown_name(self.name, self.seat, self.avatar)


class Proposal(NamedTuple):
    """What someone has put to the vote."""

    match_id: int
    deal_number: int
    proposer_id: int | None
    kind: str

    @classmethod
    def of(cls, vote: Vote) -> "Proposal":
        return cls(vote.match_id, vote.deal_number, vote.proposer_id, vote.kind)


class Live(NamedTuple):
    """A match as it is stored, and as the engine plays it."""

    match: Match
    game: engine.Match


@dataclass
class Table:
    """Shared between threads and never changed once published: `changing` lends a copy."""

    room: Room
    seats: list[Seat]
    visitors: list[Visitor]
    chat: tuple[Line, ...] = ()
    tally: tuple[Standing, ...] = ()
    match: Match | None = None
    game: engine.Match | None = None
    players: tuple[Player, ...] = ()
    """The present occupant of each seat of `match`."""
    vote: Vote | None = None
    proposals: frozenset[Proposal] = frozenset()
    """Those of the present deal, and perhaps of earlier ones."""
    fault: str = ""
    """Why the room's match can't be replayed. The table then has no match."""
    outcome: Outcome | None = None
    """Of `match`, once it has ended. Settlement adds the ratings a moment later, and also `uncounted`."""
    uncounted: str = ""
    """Why its club's standings leave that match out."""
    occupancies: tuple[Player, ...] = ()
    """Everyone who played in that match."""
    glimpses: tuple[Glimpse, ...] = ()
    calls: tuple[Call, ...] = ()
    now: datetime = field(default_factory=lambda: timezone.now())
    memo: dict[str, Any] = field(default_factory=dict)
    """By language: the drawing that all viewers of this revision share. Also the advice for its turn."""

    @property
    def size(self) -> int:
        return int(self.room.rules["players"])

    @property
    def playing(self) -> bool:
        return self.room.status == "playing" and not self.fault

    @property
    def is_aside(self) -> bool:
        """Or about to be: reading finds a fault before any change has stored it."""
        return bool(self.room.fault or (self.fault and self.room.status != Room.Status.CLOSED))

    @property
    def holders(self) -> Holders:
        return Holders.of(self.seats)

    @property
    def free_indexes(self) -> list[int]:
        taken = {seat.index for seat in self.seats}
        return [index for index in range(self.size) if index not in taken]

    @property
    def line(self) -> list[Visitor]:
        """The spectators who have asked for the next match, the first to ask first."""
        waiting = [visitor for visitor in self.visitors if visitor.in_line_since]
        return sorted(waiting, key=attrgetter("in_line_since"))

    @property
    def turn(self) -> str:
        """What a move must quote to show that it answers the table as it is now."""
        return turn_name(self.match.pk, self.match.version, self.match.undos) if self.match else ""

    @property
    def deal(self) -> str:
        return f"{self.match.pk}:{self.match.deal_number}" if self.match else ""

    @property
    def is_solo(self) -> bool:
        """Whether its match is one person's, alone with bots since the start, and nobody waits for it."""
        return [player.bot for player in self.players].count("") == 1 and self.policy.has_practice

    @property
    def gives_advice(self) -> bool:
        return self.policy.gives_advice and not self.live.match.rated

    @property
    def may_have_coach(self) -> bool:
        return self.is_solo and self.gives_advice

    @property
    def lets_others_in(self) -> bool:
        """Whether anyone but its own players may play or see a hand of its match."""
        return self.policy.people_stand_in and not self.live.match.rated

    @property
    def policy(self) -> Policy:
        return policy_of(self.room)

    @property
    def live(self) -> Live:
        """Only for a table that has a match."""
        assert self.match is not None
        assert self.game is not None
        return Live(self.match, self.game)

    def seat_at(self, index: int | None) -> Seat | None:
        for seat in self.seats:
            if seat.index == index:
                return seat
        return None

    def seat_of(self, user_id: int | None) -> Seat | None:
        for seat in self.seats:
            if seat.user_id == user_id and seat.is_held:
                return seat
        return None

    def visitor(self, user_id: int | None) -> Visitor | None:
        return next((visitor for visitor in self.visitors if visitor.user_id == user_id), None)

    def member(self, user_id: int | None) -> Seat | Visitor | None:
        """The seat or the spectator's place of someone who may see the table."""
        if self.is_aside:
            return None
        if seat := self.seat_of(user_id):
            return seat
        visitor = self.visitor(user_id)
        return visitor if visitor and not visitor.removed and self.room.spectators else None

    def view_for(self, user_id: int) -> engine.View:
        """A hand goes only to someone who both holds a seat and plays that seat in this match."""
        if self.seat_of(user_id):
            for player in self.players:
                if player.user_id == user_id:
                    return self.live.game.view(player.index)
        return self.live.game.view(None)

    def view_shown_to(self, user_id: int) -> engine.View:
        """The same, but that an onlooker sees the hand behind which she stands."""
        visitor = self.visitor(user_id)
        if visitor and visitor.behind is not None:
            return self.live.game.view(visitor.behind)
        return self.view_for(user_id)

    def chat_for(self, user_id: int) -> list[Line]:
        """What an onlooker says is kept from other spectators too, who could pass it on, or sit down."""
        return [line for line in self.chat if not line.withheld or line.user_id == user_id]

    def glimpse_of(self, user_id: int | None) -> Glimpse | None:
        return next((glimpse for glimpse in self.glimpses if glimpse.user_id == user_id), None)

    def has_played(self, user_id: int | None) -> bool:
        """Whether they play a seat of the table's match, or did at its end."""
        return user_id is not None and any(player.user_id == user_id for player in self.players)

    def tell_everyone(self, kind: str, name: str = "") -> None:
        self.room.news = [self.room.revision, kind, name]

    def changeable_rows(self) -> list[Any]:
        return [row for row in (self.room, self.match, self.vote, *self.seats, *self.visitors) if row]

    def copy(self) -> "Table":
        return Table(
            _own_copy(self.room),
            [_own_copy(seat) for seat in self.seats],
            [_own_copy(visitor) for visitor in self.visitors],
            self.chat,
            self.tally,
            self.match and _own_copy(self.match),
            self.game,
            self.players,
            self.vote and _own_copy(self.vote),
            self.proposals,
            self.fault,
            self.outcome,
            self.uncounted,
            self.occupancies,
            self.glimpses,
            self.calls,
        )


def _own_copy(row: Row) -> Row:
    """With JSON of its own, which may be changed in place. `copy` is too slow for every move."""
    own = object.__new__(type(row))
    own.__dict__ = values = vars(row).copy()
    for name in _json_columns(row._meta.model):
        values[name] = _unshared(values[name])
    return own


@cache
def _json_columns(model: Any) -> list[str]:
    return [column.name for column in model._meta.fields if isinstance(column, JSONField)]


def _unshared(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unshared(each) for key, each in value.items()}
    return [_unshared(each) for each in value] if isinstance(value, list) else value
