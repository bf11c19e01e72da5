"""Coming and going: sit, watch, move, get ready, leave."""

from collections.abc import Collection
from dataclasses import dataclass

from accounts.models import User
from games.models import Room, Seat
from games.refusals import Code, Refused, Stale, refuse_if
from games.table import Table, attendance, hostless_seating, seats, stand_ins

from .door import Command

MOST_SPECTATORS = 50


@dataclass(frozen=True)
class Sit(Command):
    """At a club's table, also during a match: in a seat that nobody is playing."""

    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        if table.seat_of(user_id):
            return
        refuse_if(obstacle_to_entering(table, user_id) or obstacle_to_sitting(table, user_id))
        if table.playing:
            stand_ins.take(table, User.objects.get(pk=user_id), stand_ins.seats_open_to(table, user_id)[0])
        else:
            hostless_seating.seat_person(table, user_id)


@dataclass(frozen=True)
class SitReady(Command):
    """Sits down if need be, and is ready."""

    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        Sit().apply(table, user_id)
        if not table.playing:
            SetReady(on=True).apply(table, user_id)
            attendance.come(table, seats.seat_held_by(table, user_id))


@dataclass(frozen=True)
class Accept(Command):
    """A bot account takes the seat to which it was invited, or the one that it left in this match."""

    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        if table.seat_of(user_id):
            SitReady().apply(table, user_id)
        elif seats.seat_to_take_back(table, user_id):
            TakeBack().apply(table, user_id)
        else:
            raise Refused(Code.NOT_INVITED)


@dataclass(frozen=True)
class Watch(Command):
    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        if table.member(user_id):
            return
        refuse_if(obstacle_to_entering(table, user_id))
        if not table.room.spectators or any(seat.user_id == user_id for seat in table.seats):
            raise Refused(Code.NO_SPECTATORS)
        watching = sum(not visitor.removed for visitor in table.visitors)
        if watching >= MOST_SPECTATORS and not seats.drop_spectators(table, seats.AWAY_AFTER):
            raise Refused(Code.SPECTATORS_FULL)
        seats.add_visitor(table, user_id, seats.name_for(table, User.objects.get(pk=user_id)))


@dataclass(frozen=True)
class AskForNext(Command):
    """Watches, in line: for a seat that is free or a bot's between matches, or whose holder makes way."""

    on: bool

    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        if not table.policy.runs_itself or table.seat_of(user_id):
            raise Stale
        Watch().apply(table, user_id)
        if visitor := table.visitor(user_id):
            if self.on and table.playing and not visitor.in_line_since:
                table.tell_everyone("in_line", visitor.name)
            visitor.in_line_since = (visitor.in_line_since or table.now) if self.on else None


@dataclass(frozen=True)
class GiveWay(Command):
    """Changes places with the spectator who asked first."""

    def apply(self, table: Table, user_id: int) -> None:
        seat = _waiting_seat(table, user_id)
        if not table.line:
            raise Stale
        seats.vacate(table, seat)
        seats.add_visitor(table, user_id, seat.name)


@dataclass(frozen=True)
class TakeBack(Command):
    """The seat that the player left, lent or lost to another, in a match that is still going on."""

    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        stand_ins.take_back(table, User.objects.get(pk=user_id))


@dataclass(frozen=True)
class Leave(Command):
    def apply(self, table: Table, user_id: int) -> None:
        if seat := table.seat_of(user_id):
            seats.leave(table, seat)
        else:
            seats.end_visit(table, user_id)


@dataclass(frozen=True)
class SetReady(Command):
    """Also 再来一场 and 改设置: it leaves the result for the waiting room."""

    on: bool

    def apply(self, table: Table, user_id: int) -> None:
        seat = _waiting_seat(table, user_id)
        seat.ready, seat.at_result = self.on, False


@dataclass(frozen=True)
class MoveTo(Command):
    """Takes a free seat or a bot's at once. A person's is a swap, made when both have asked for it."""

    seat: int

    def apply(self, table: Table, user_id: int) -> None:
        mine, other = _waiting_seat(table, user_id), table.seat_at(self.seat)
        if not table.room.pick_seats or self.seat not in range(table.size):
            raise Refused(Code.SEATS_NOT_PICKED)
        if other and other.user_id and other.wants_index != mine.index:
            mine.wants_index = None if self.seat in (mine.index, mine.wants_index) else self.seat
            return
        if other:
            other.index = mine.index
        mine.index = self.seat
        table.seats.sort(key=lambda each: each.index)
        for each in table.seats:
            each.wants_index = None


def obstacle_to_entering(table: Table, user_id: int | None) -> Refused | None:
    """Why someone may neither sit nor watch."""
    visitor = table.visitor(user_id)
    if table.room.status == Room.Status.CLOSED:
        return Refused(Code.ROOM_CLOSED)
    if table.is_aside:
        return Refused(Code.ROOM_SET_ASIDE)
    if visitor and visitor.removed:
        return Refused(Code.REMOVED)
    return Refused(Code.ROOM_LOCKED) if table.room.locked and visitor is None else None


def has_removed_any(table: Table, user_ids: Collection[int]) -> bool:
    return any(visitor.removed and visitor.user_id in user_ids for visitor in table.visitors)


def obstacle_to_sitting(table: Table, user_id: int | None) -> Refused | None:
    if user_id and stand_ins.seats_open_to(table, user_id):
        return None
    if table.playing or not table.policy.may_sit(user_id):
        return Refused(Code.ALREADY_STARTED)
    if table.room.locked:
        return Refused(Code.ROOM_LOCKED)
    return Refused(Code.ROOM_FULL) if hostless_seating.index_for_a_person(table) is None else None


def _waiting_seat(table: Table, user_id: int) -> Seat:
    seat = seats.seat_held_by(table, user_id)
    if table.playing or (table.match and not table.policy.plays_again):
        raise Stale
    return seat
