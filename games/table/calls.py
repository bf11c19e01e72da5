"""A waiting table's calls for players (叫人), and their answers."""

from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from functools import partial

from django.db import transaction

from games.models import Call, Preferences, Seat
from games.refusals import Code, Refused, Stale

from .state import Table
from .store import notify

RINGS_FOR = timedelta(minutes=30)
PUT_OFF_FOR = timedelta(minutes=10)
_RINGS_AGAIN_AFTER = timedelta(minutes=1)


def wants_players(table: Table) -> bool:
    return table.policy.runs_itself and not table.playing and len(table.holders) < table.size


def left_alone(user_ids: Collection[int | None]) -> set[int | None]:
    """Those of them who have switched calls off, or are in a match with people."""
    silenced = Preferences.objects.filter(user__in=user_ids, mute_calls=True)
    busy = Seat.objects.filter(user__in=user_ids).in_play().with_company()
    return {*silenced.values_list("user", flat=True), *busy.values_list("user", flat=True)}


def ring(table: Table, caller: Seat, names: Mapping[int, str], insists: bool = False) -> None:
    """Calls the users with those names. Unless it `insists`, it leaves alone whoever has answered."""
    known, undisturbed = {call.user_id: call for call in table.calls}, left_alone(list(names))
    if insists and undisturbed:
        raise Refused(Code.NOT_TO_BE_CALLED)
    wanted = [
        user_id
        for user_id in names.keys() - undisturbed
        if not table.seat_of(user_id) and (insists or user_id not in known or not known[user_id].answer)
    ]
    just_called = [
        call.user_id for call in table.calls if table.now - _RINGS_AGAIN_AFTER < call.rings_at <= table.now
    ]
    due = [user_id for user_id in wanted if user_id not in just_called]
    if wanted and not due:
        raise Refused(Code.CALLED_JUST_NOW)
    _store(table, caller, {user_id: name for user_id, name in names.items() if user_id in due})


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
    """When the table is full or empty, or whoever was called has come."""
    waiting = table.holders if wants_players(table) else []
    if over := [call for call in table.calls if not waiting or table.seat_of(call.user_id)]:
        Call.objects.filter(pk__in=[call.pk for call in over]).delete()
        read(table)
        _tell(call.user_id for call in over)
    if {call.caller_id for call in table.calls} - {seat.pk for seat in waiting}:
        Call.objects.filter(room_id=table.room.pk, caller=None).update(caller=waiting[0].pk)
        read(table)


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
