"""A waiting table's calls for players (叫人), and their answers."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import partial

from django.db import transaction

from games.models import Call, Seat
from games.refusals import Code, Refused, Stale

from .state import Table
from .store import notify

RINGS_FOR = timedelta(minutes=30)
PUT_OFF_FOR = timedelta(minutes=10)
_RINGS_AGAIN_AFTER = timedelta(minutes=1)


def wants_players(table: Table) -> bool:
    return table.policy.runs_itself and not table.playing and len(table.holders) < table.size


def ring(table: Table, caller: Seat, names: Mapping[int, str], insists: bool = False) -> None:
    """Calls the users with those names. Unless it `insists`, it leaves alone whoever has answered."""
    known = {call.user_id: call for call in table.calls}
    wanted = [
        user_id
        for user_id in names
        if not table.seat_of(user_id) and (insists or user_id not in known or not known[user_id].answer)
    ]
    just_called = [
        call.user_id for call in table.calls if table.now - _RINGS_AGAIN_AFTER < call.rings_at <= table.now
    ]
    due = [user_id for user_id in wanted if user_id not in just_called]
    if wanted and not due:
        raise Refused(Code.CALLED_JUST_NOW)
    _store(table, caller, {user_id: names[user_id] for user_id in due})


def note_refusals(table: Table, caller: Seat, names: Mapping[int, str]) -> None:
    """Of those who have said "not today" already, to another table."""
    known = {call.user_id for call in table.calls}
    new = {user_id: name for user_id, name in names.items() if user_id not in known}
    _store(table, caller, new, Call.Answer.NOT_TODAY)


def answer(table: Table, user_id: int, said: str) -> None:
    call = next((call for call in table.calls if call.user_id == user_id), None)
    if call is None:
        raise Stale
    rings_at = table.now + PUT_OFF_FOR if said == Call.Answer.LATER else call.rings_at
    Call.objects.filter(pk=call.pk).update(answer=said, rings_at=rings_at)
    read(table)


def withdraw(table: Table, user_id: int) -> None:
    if Call.objects.filter(room_id=table.room.pk, user=user_id).delete()[0]:
        read(table)


def end_those_over(table: Table) -> None:
    """When the table is full, the caller has gone, or whoever was called has come."""
    is_open, seat_ids = wants_players(table), {seat.pk for seat in table.seats}
    over = [
        call
        for call in table.calls
        if not is_open or call.caller_id not in seat_ids or table.seat_of(call.user_id)
    ]
    if over:
        Call.objects.filter(pk__in=[call.pk for call in over]).delete()
        read(table)
        _tell(call.user_id for call in over)


def read(table: Table) -> None:
    table.calls = tuple(Call.objects.filter(room_id=table.room.pk))


def _store(table: Table, caller: Seat, names: Mapping[int, str], said: str = "") -> None:
    shared = {"room_id": table.room.pk, "caller_id": caller.pk, "rings_at": table.now, "answer": said}
    Call.objects.filter(room_id=table.room.pk, user__in=names).delete()
    Call.objects.bulk_create(Call(user_id=user_id, name=name, **shared) for user_id, name in names.items())
    read(table)
    _tell(names)


def _tell(user_ids: Iterable[int]) -> None:
    transaction.on_commit(partial(notify.users_concerned, list(user_ids)))
