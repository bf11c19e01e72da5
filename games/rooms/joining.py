"""What anyone may do in a room: sit, watch, move, get ready, leave."""

from django.utils.translation import gettext as _

from accounts.models import User
from games.models import Room, Seat
from games.table import Refused, Table, absence, seats
from games.table.refusal import Stale

MOST_SPECTATORS = 50


def closed_to(table: Table, user_id: int | None) -> str:
    """Why someone may neither sit nor watch; empty if they may."""
    visitor = table.visitor(user_id)
    if table.room.status == Room.Status.CLOSED:
        return _("This room has closed. Ask your friends for a new link, or make a room yourself.")
    if table.is_aside:
        return _("This room has been set aside")
    if visitor and visitor.removed:
        return _("The host has removed you from this room.")
    if table.room.locked and visitor is None:
        return _("The host has locked this room. Ask them to unlock it.")
    return ""


def no_seat_because(table: Table) -> str:
    if table.playing or table.room.arranged:
        return _("This match has already started.")
    return "" if table.free_indexes else _("This room is full.")


def sit(table: Table, user: User) -> None:
    if table.seat_of(user.pk):
        return
    if reason := closed_to(table, user.pk) or no_seat_because(table):
        raise Refused(reason)
    seats.occupy(table, table.free_indexes[0], user)


def watch(table: Table, user: User) -> None:
    if table.member(user.pk):
        return
    if reason := closed_to(table, user.pk):
        raise Refused(reason)
    if not table.room.spectators or seats.seat_to_take_back(table, user.pk):
        raise Refused(_("This room does not allow spectators."))
    watching = sum(not visitor.removed for visitor in table.visitors)
    if watching >= MOST_SPECTATORS and not absence.drop_spectators(table, absence.AWAY_AFTER):
        raise Refused(_("This room has all the spectators that it can take."))
    seats.add_visitor(table, user.pk, seats.name_for(table, user))


def leave(table: Table, user_id: int) -> None:
    if seat := table.seat_of(user_id):
        seats.leave(table, seat)
    elif table.member(user_id):
        seats.end_visit(table, user_id)


def waiting_seat(table: Table, user_id: int) -> Seat:
    seat = seats.seat_held_by(table, user_id)
    if table.playing or table.room.arranged:
        raise Stale
    return seat


def set_ready(table: Table, user_id: int, ready: bool) -> None:
    """Also 再来一局: it leaves the result for the waiting room."""
    seat = waiting_seat(table, user_id)
    seat.ready, seat.at_result = ready, False


def move_to(table: Table, user_id: int, index: int) -> None:
    """Takes a free seat or a bot's at once. A person's is a swap, made when both have asked for it."""
    seat, other = waiting_seat(table, user_id), table.seat_at(index)
    if not table.room.pick_seats or index not in range(table.size):
        raise Refused(_("In this room, people sit in the order in which they joined."))
    if other and other.user_id and other.wants_index != seat.index:
        seat.wants_index = None if index in (seat.index, seat.wants_index) else index
        return
    if other:
        other.index = seat.index
    seat.index = index
    table.seats.sort(key=lambda each: each.index)
    for each in table.seats:
        each.wants_index = None
