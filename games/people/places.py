"""What becomes of a person's seats, visits, votes and chat."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils.translation import gettext as _

from accounts import phones
from accounts.belongings import Merge
from accounts.models import User
from games import access
from games.models import Call, Glimpse, Message, Player, Room, Seat, Visitor, Vote
from games.table import Table, attendance, calls, changing, onlookers, seats
from games.table.store import reading

# Longer than between two notes of a phone's use.
_ELSEWHERE_WITHIN = timedelta(minutes=2)


def lock(user_ids: list[int]) -> None:
    access.lock_rooms(_rooms_that_know(user_ids))


def obstacle(merge: Merge) -> str:
    guest, into = merge.guest, merge.into
    if (
        Seat.objects.filter(user=guest, room__seats__user=into).exists()
        or Player.objects.filter(user=guest, match__players__user=into).exists()
    ):
        return _("They have sat at one table.")
    shown = Glimpse.objects.filter(user__in=[guest, into])
    if any(each.room_id in _rooms_in_play(into if each.user_id == guest.pk else guest) for each in shown):
        return _("One of them has seen a hand at the other's table. Try again after this deal.")
    for removed in Visitor.objects.filter(user__in=[guest, into], removed=True).select_related("room"):
        other = into if removed.user_id == guest.pk else guest
        if removed.room_id in access.rooms_with([other.pk]):
            return _("The host of room %s has removed one of them.") % removed.room.number
    return ""


def move(merge: Merge) -> None:
    """After the matches have moved: a locked room is read afresh, with its players."""
    guest_id, user_id = merge.guest.pk, merge.into.pk
    room_ids = _rooms_that_know([guest_id, user_id])
    Glimpse.objects.filter(user=guest_id).update(user=user_id)
    Call.objects.filter(user=guest_id, room__calls__user=user_id).delete()
    Call.objects.filter(user=guest_id).update(user=user_id)
    for table in _tables(room_ids):
        _move_place(table, guest_id, user_id)
        onlookers.read_glimpses(table)
        calls.read(table)
    Vote.objects.filter(proposer=guest_id).update(proposer=user_id)
    Room.objects.filter(host=guest_id).update(host=user_id)


def erase(user: User) -> None:
    lock([user.pk])
    room_ids = access.rooms_with([user.pk])
    # A vote that is open stays so, and is of someone whose name is at that table.
    own = list(Vote.objects.filter(proposer=user).values_list("pk", flat=True))
    access.end(user.pk)
    for table in _tables(room_ids):
        seats.end_visit(table, user.pk)
    Vote.objects.filter(pk__in=own, passed__isnull=False).update(proposer_name="")


def move_chat(merge: Merge) -> None:
    _give_chat(merge.guest, merge.into)


def erase_chat(user: User) -> None:
    """A reported line stays for the admin, and for nobody else."""
    _give_chat(user, None)
    Message.objects.filter(user=None, reported=False).delete()


def rename(user: User) -> None:
    for table in _tables(access.rooms_with([user.pk])):
        if not (table.playing or table.is_aside):
            seats.renew_names(table)


def step_away(user: User) -> None:
    """Someone who has handed her phone on must not be dealt in. In a match, silence marks her as away."""
    is_elsewhere = phones.is_in_use(user, within=_ELSEWHERE_WITHIN)
    for table in _tables(access.rooms_with([user.pk])):
        seat, visitor = table.seat_of(user.pk), table.visitor(user.pk)
        if visitor and not is_elsewhere:
            visitor.in_line_since, visitor.wants_seat_back = None, False
        if seat is None or table.playing or table.is_aside:
            continue
        if table.policy.runs_itself and not is_elsewhere:
            seats.leave(table, seat)
        else:
            seat.ready = False
            attendance.fall_silent(seat, table.now)


def _rooms_that_know(user_ids: list[int]) -> list[int]:
    unsettled = Player.objects.filter(user__in=user_ids, match__settled_at=None)
    return sorted(
        {
            *access.rooms_with(user_ids),
            *_rooms_chatted_in(user_ids),
            *Glimpse.objects.filter(user__in=user_ids).values_list("room", flat=True),
            *unsettled.values_list("match__room", flat=True),
        }
    )


def _rooms_in_play(user: User) -> set[int]:
    """In which they have seen a hand of the present deal, or may have."""
    playing = Player.objects.filter(user=user, match__ending="").values_list("match__room", flat=True)
    return {*playing, *Glimpse.objects.filter(user=user).values_list("room", flat=True)}


def _rooms_chatted_in(user_ids: list[int]) -> list[int]:
    lines = Message.objects.filter(user__in=user_ids).exclude(room__status=Room.Status.CLOSED)
    return list(lines.order_by("room_id").values_list("room_id", flat=True).distinct())


def _give_chat(user: User, heir: User | None) -> None:
    room_ids = _rooms_chatted_in([user.pk])
    user.messages.update(user=heir)
    for table in _tables(room_ids):
        table.chat = reading.read_chat(table.room.pk)


def _tables(room_ids: list[int]) -> Iterator[Table]:
    for room_id in room_ids:
        with changing(room_id) as table:
            yield table


def _move_place(table: Table, guest_id: int, user_id: int) -> None:
    for seat in table.seats:
        if seat.user_id == guest_id:
            seat.user_id = user_id
            seats.end_visit(table, user_id)
        if seat.owner_id == guest_id:
            seat.owner_id = user_id
    if table.visitor(user_id) or table.seat_of(user_id):
        seats.end_visit(table, guest_id)
    elif visitor := table.visitor(guest_id):
        visitor.user_id = user_id
    if table.room.host_id == guest_id:
        table.room.host_id = user_id
    if (vote := table.vote) and vote.proposer_id in (guest_id, user_id):
        # A request lapses: the other of the two may have a seat here.
        vote.proposer_id = None if vote.is_a_request else user_id
