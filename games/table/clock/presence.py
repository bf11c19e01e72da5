"""Noting that people's pages have been heard from."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import OperationalError, transaction
from django.utils import timezone

from games.models import Seat, Visitor
from games.refusals import Busy
from games.table import attendance
from games.table.state import Table
from games.table.store import loading
from games.table.transaction import changing

# Well inside `absence.AWAY_AFTER`, and it spares most of the writes.
_STAMP_EVERY = timedelta(seconds=3)


def note_present(heard: Iterable[tuple[Table, int]]) -> None:
    """Takes tables, each with the id of a user who is looking at it.

    What can't be noted now is noted when the page is next heard, so no locked room is waited for.
    """
    present: defaultdict[type[Seat | Visitor], list[int]] = defaultdict(list)
    returning = defaultdict(list)
    for table, user_id in heard:
        member = table.member(user_id)
        if isinstance(member, Seat) and member.is_away:
            returning[table.room.pk].append(user_id)
        elif member:
            present[type(member)].append(member.pk)
    # A full disk must not also stop people from looking at their table.
    with suppress(OperationalError):
        for model, ids in present.items():
            _stamp(model, ids)
        for room_id, user_ids in returning.items():
            _welcome_back(room_id, user_ids)


def arrive(room_id: int, user_id: int) -> Table:
    """The table for someone who has just opened it or asked after it."""
    table = loading.current(room_id)
    seat = table.seat_of(user_id)
    note_present([(table, user_id)])
    return loading.current(room_id) if seat and seat.is_away else table


def _stamp(model: type[Seat | Visitor], ids: list[int]) -> None:
    now = timezone.now()
    due = model.objects.filter(pk__in=ids, seen_at__lt=now - _STAMP_EVERY)
    unlocked: Any = due.select_for_update(skip_locked=True, no_key=True).values("pk")
    with transaction.atomic():
        model.objects.filter(pk__in=unlocked).update(seen_at=now)


def _welcome_back(room_id: int, user_ids: list[int]) -> None:
    with suppress(Busy), changing(room_id, wait=False) as table:
        for seat in filter(None, map(table.seat_of, user_ids)):
            attendance.come(table, seat)
