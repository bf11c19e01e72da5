"""The host's powers, some of which everyone has at a club's table. All of them end when a match starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction

from accounts import tokens
from accounts.models import SiteSettings
from dtz_site.common import limits
from games import chance
from games.models import Seat
from games.models.occupant import BOT_LEVELS
from games.refusals import Code, Refused, Stale, refuse_if
from games.table import Table, attendance, capacity, hostless_seating, matches, seats
from games.table.opening import free_bot, room_fields, sits_in_too_many_rooms
from games.table.store import notify

from .door import Command


@dataclass(frozen=True)
class AddBot(Command):
    level: str

    def apply(self, table: Table, user_id: int) -> None:
        mine = _arranger_seat(table, user_id)
        if not table.free_indexes or self.level not in BOT_LEVELS:
            raise Stale
        seats.occupy(table, table.free_indexes[0], bot=self.level)
        # Or a rematch would start before the host could choose the bot's level.
        mine.ready = mine.ready and table.policy.runs_itself


@dataclass(frozen=True)
class Invite(Command):
    """Keeps a free seat for a bot account, which then accepts or leaves."""

    name: str

    def apply(self, table: Table, user_id: int) -> None:
        mine = _host_seat(table, user_id)
        if not SiteSettings.current().api_open:
            raise Refused(Code.API_OFF)
        bot = tokens.bot_named(self.name)
        if bot is None:
            raise Refused(Code.NO_SUCH_BOT)
        if table.seat_of(bot.pk):
            return
        if not table.free_indexes:
            raise Refused(Code.ROOM_FULL)
        if sits_in_too_many_rooms(bot):
            raise Refused(Code.BOT_BUSY, most=limits.OPEN_ROOMS_A_USER)
        attendance.invite(seats.occupy(table, table.free_indexes[0], bot), table.now)
        mine.ready = False
        # Afterwards, since no other room may be locked while this one is.
        transaction.on_commit(lambda: free_bot(bot), robust=True)
        transaction.on_commit(partial(notify.users_concerned, [bot.pk]))


@dataclass(frozen=True)
class FillWithBots(Command):
    level: str

    def apply(self, table: Table, user_id: int) -> None:
        mine = _arranger_seat(table, user_id)
        if not table.free_indexes or self.level not in BOT_LEVELS:
            raise Stale
        for seat in hostless_seating.long_away(table):
            seats.vacate(table, seat)
        for index in table.free_indexes:
            seats.occupy(table, index, bot=self.level)
        mine.ready = True


@dataclass(frozen=True)
class DrawPartners(Command):
    """Free seats are drawn too, so whoever sits down later has a drawn partner as well."""

    def apply(self, table: Table, user_id: int) -> None:
        mine = _arranger_seat(table, user_id)
        for seat, index in zip(
            table.seats, chance.dice().sample(range(table.size), table.size), strict=False
        ):
            seat.index, seat.wants_index = index, None
        table.seats.sort(key=lambda seat: seat.index)
        table.tell_everyone("drew", mine.name)


@dataclass(frozen=True)
class SetBotLevel(Command):
    occupant: int
    level: str

    def apply(self, table: Table, user_id: int) -> None:
        _arranger_seat(table, user_id)
        seat = _occupant(table, self.occupant)
        if not seat.bot or self.level not in BOT_LEVELS:
            raise Stale
        seat.bot = self.level


@dataclass(frozen=True)
class Remove(Command):
    occupant: int

    def apply(self, table: Table, user_id: int) -> None:
        mine, seat = _arranger_seat(table, user_id), _occupant(table, self.occupant)
        if seat is mine or not table.policy.may_remove(user_id, seat):
            raise Stale
        seats.vacate(table, seat)
        # Someone who is merely away may come back.
        if seat.user_id and not seat.is_away:
            seats.add_visitor(table, seat.user_id, seat.name, removed=True)


@dataclass(frozen=True)
class RemoveSpectator(Command):
    occupant: int
    """Of the spectator's place."""

    def apply(self, table: Table, user_id: int) -> None:
        _host_seat(table, user_id)
        visitor = next((each for each in table.visitors if each.pk == self.occupant), None)
        if visitor is None or visitor.removed:
            raise Stale
        seats.add_visitor(table, visitor.user_id, visitor.name, removed=True)


@dataclass(frozen=True)
class Lock(Command):
    on: bool

    def apply(self, table: Table, user_id: int) -> None:
        _host_seat(table, user_id)
        table.room.locked = self.on


@dataclass(frozen=True)
class ChangeOptions(Command):
    options: Mapping[str, Any]

    def apply(self, table: Table, user_id: int) -> None:
        _host_seat(table, user_id)
        change_options(table, self.options)


@dataclass(frozen=True)
class Start(Command):
    def apply(self, table: Table, user_id: int) -> None:
        if table.playing and table.room.host_id == user_id:
            raise Stale
        _host_seat(table, user_id)
        refuse_if(obstacle_to_starting(table))
        # A room that has played keeps its place for the evening.
        if table.match is None:
            capacity.check()
        matches.start(table)


def change_options(table: Table, options: Mapping[str, Any]) -> None:
    room, before = table.room, table.room.options
    if options["players"] < len(table.holders):
        raise Refused(Code.TOO_FEW_SEATS, seated=len(table.holders))
    for name, value in room_fields(options).items():
        setattr(room, name, value)
    if changed := [name for name, value in room.options.items() if value != before[name]]:
        room.changed_options = changed
        for seat in table.seats:
            # Off the result too: its "play again" must not accept rules that were never seen.
            seat.ready = seat.at_result = False
        _fit_seats(table)


def obstacle_to_starting(table: Table) -> Refused | None:
    if table.free_indexes:
        return Refused(Code.SEATS_FREE)
    # After a first match, someone who has dozed off does not hold up the next.
    awaited = [seat for seat in table.holders if seat.is_yet_to_come or not (table.match and seat.is_away)]
    unready = [seat.name for seat in awaited if not seat.ready and seat.user_id != table.room.host_id]
    return Refused(Code.NOT_READY, names=unready) if unready else None


def _host_seat(table: Table, user_id: int) -> Seat:
    if not table.policy.may_host(user_id):
        raise Refused(Code.NOT_HOST)
    return _arranger_seat(table, user_id)


def _arranger_seat(table: Table, user_id: int) -> Seat:
    seat = table.seat_of(user_id)
    if seat is None or not table.policy.may_arrange(user_id):
        raise Refused(Code.NOT_HOST)
    if table.playing:
        raise Refused(Code.ALREADY_STARTED)
    return seat


def _occupant(table: Table, occupant_id: int) -> Seat:
    """By the row's id and not its place, so that a late tap can't hit whoever sat down there since."""
    for seat in table.seats:
        if seat.pk == occupant_id:
            return seat
    raise Stale


def _fit_seats(table: Table) -> None:
    while len(table.seats) > table.size:
        seats.vacate(table, next(seat for seat in reversed(table.seats) if seat.bot))
    for seat in table.seats:
        if seat.index >= table.size:
            seat.index = table.free_indexes[0]
    table.seats.sort(key=lambda seat: seat.index)
