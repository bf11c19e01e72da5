"""The host's powers. All of them end when a match starts."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from games.models.occupant import BOT_LEVELS
from games.table import Refused, Table, matches, seats
from games.table.refusal import Stale

from .opening import room_fields


def check_host(table: Table, user_id: int) -> None:
    if table.room.host_id != user_id or table.room.arranged or not table.seat_of(user_id):
        raise Refused(_("Only the host can do that."))
    if table.playing:
        raise Refused(_("This match has already started."))


def add_bot(table: Table, user_id: int, level: str) -> None:
    check_host(table, user_id)
    if not table.free_indexes or level not in BOT_LEVELS:
        raise Stale
    seats.occupy(table, table.free_indexes[0], bot=level)
    # Or a rematch would start before the bot's level could be chosen.
    seats.seat_held_by(table, user_id).ready = False


def set_bot_level(table: Table, user_id: int, seat_id: int, level: str) -> None:
    check_host(table, user_id)
    seat = next((seat for seat in table.seats if seat.pk == seat_id and seat.bot), None)
    if seat is None or level not in BOT_LEVELS:
        raise Stale
    seat.bot = level


def remove(table: Table, user_id: int, seat_id: int) -> None:
    """By the seat's id, so that a late tap can't hit whoever sat down there since."""
    check_host(table, user_id)
    seat = next((seat for seat in table.seats if seat.pk == seat_id and seat.user_id != user_id), None)
    if seat is None:
        raise Stale
    seats.vacate(table, seat)
    # Someone who is merely away may come back.
    if seat.user_id and not seat.away_since:
        seats.add_visitor(table, seat.user_id, seat.name, removed=True)


def set_locked(table: Table, user_id: int, locked: bool) -> None:
    check_host(table, user_id)
    table.room.locked = locked


def change_options(table: Table, user_id: int, options: Mapping[str, Any]) -> None:
    check_host(table, user_id)
    room, before = table.room, table.room.options
    if options["players"] < len(table.people):
        raise Refused(
            _("%d people are seated. Remove someone before you choose fewer players.") % len(table.people)
        )
    for name, value in room_fields(options).items():
        setattr(room, name, value)
    changed = [name for name, value in room.options.items() if value != before[name]]
    if changed:
        room.changed_options = changed
        for seat in table.seats:
            # Off the result too: its "play again" must not accept rules that were never seen.
            seat.ready = seat.at_result = False
        _fit_seats(table)


def _fit_seats(table: Table) -> None:
    while len(table.seats) > table.size:
        seats.vacate(table, next(seat for seat in reversed(table.seats) if seat.bot))
    for seat in table.seats:
        if seat.index >= table.size:
            seat.index = table.free_indexes[0]
    table.seats.sort(key=lambda seat: seat.index)


def cannot_start_because(table: Table) -> str:
    if table.free_indexes:
        return _("Fill every seat first, with a friend or a bot.")
    # After a first match, someone who has dozed off does not hold up the next.
    awaited = table.present if table.match else table.people
    unready = [seat.name for seat in awaited if not seat.ready and seat.user_id != table.room.host_id]
    return _("Waiting for %s to get ready.") % _(", ").join(unready) if unready else ""


def start(table: Table, user_id: int) -> None:
    if table.playing and table.room.host_id == user_id:
        raise Stale
    check_host(table, user_id)
    if reason := cannot_start_because(table):
        raise Refused(reason)
    matches.start(table)
