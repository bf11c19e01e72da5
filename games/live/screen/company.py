"""What passes between those who play and those who watch: the line, seats to take or lend, hands to see."""

from typing import NamedTuple

from django.utils.translation import gettext, ngettext

from games.models import Seat, Visitor
from games.models.occupant import shown_name
from games.table import Table, onlookers, rotation, seats, stand_ins


class InLine(NamedTuple):
    name: str
    matches_to_wait: int | None

    @property
    def when(self) -> str:
        if self.matches_to_wait is None:
            return gettext("when a seat comes free")
        if self.matches_to_wait == 0:
            return gettext("next match")
        return (
            ngettext("sits out %d match", "sits out %d matches", self.matches_to_wait) % self.matches_to_wait
        )


class Chair(NamedTuple):
    """A seat, as one spectator finds it."""

    seat: int
    name: str
    avatar: str
    may_take: bool
    may_look: bool

    def __str__(self) -> str:
        return shown_name(self.name, self.seat, self.avatar)


class Watching(NamedTuple):
    """What a spectator may do."""

    number: str
    keeps_a_line: bool
    in_line: InLine | None
    offers_second_table: bool
    chairs: tuple[Chair, ...]
    behind: int | None
    has_seen_a_hand: bool
    has_just_played: bool
    has_own_seat: bool
    wants_it_back: bool
    waits_for_the_deal: bool
    """To get it back, having seen another hand."""

    @property
    def may_sit(self) -> bool:
        return any(chair.may_take for chair in self.chairs)

    @property
    def may_look(self) -> bool:
        return any(chair.may_look for chair in self.chairs)


class Watcher(NamedTuple):
    """A spectator, as one player finds her."""

    pk: int
    name: str
    may_play: bool
    is_lender: bool


def line_of(table: Table) -> tuple[InLine, ...]:
    return tuple(map(InLine, (visitor.name for visitor in table.line), rotation.matches_to_wait(table)))


def watching(table: Table, visitor: Visitor) -> Watching:
    user_id, line = visitor.user_id, table.line
    own = seats.seat_to_take_back(table, user_id)
    open_seats = stand_ins.seats_open_to(table, user_id)
    chairs = (
        Chair(
            seat.index,
            seat.name,
            seat.avatar,
            seat in open_seats,
            not onlookers.obstacle_to_looking(table, user_id, seat),
        )
        for seat in table.seats
    )
    return Watching(
        table.room.number,
        table.policy.runs_itself,
        line_of(table)[line.index(visitor)] if visitor in line else None,
        visitor in line and rotation.fills_another_table(table),
        tuple(chairs) if table.playing else (),
        visitor.behind,
        table.glimpse_of(user_id) is not None,
        table.has_played(user_id),
        own is not None,
        visitor.wants_seat_back,
        bool(own and onlookers.obstacle_to_seeing(table, user_id, own.index)),
    )


def watchers_for(table: Table, seat: Seat) -> tuple[Watcher, ...]:
    return tuple(
        Watcher(
            each.pk,
            each.name,
            not stand_ins.obstacle_to_playing(table, each.user_id, seat),
            each.user_id == seat.owner_id,
        )
        for each in table.visitors
        if not each.removed
    )
