"""Noting that people's pages have been heard from."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from games.models import Seat

from . import loading, seats
from .state import Table
from .transaction import changing

# Well inside `absence.AWAY_AFTER`, and it spares most of the writes.
_STAMP_EVERY = timedelta(seconds=3)


def note_present(heard: Iterable[tuple[Table, int]]) -> None:
    """Takes tables, each with the id of a user who is looking at it."""
    present, returning = [], defaultdict(list)
    for table, user_id in heard:
        seat = table.seat_of(user_id)
        if seat and seat.away_since:
            returning[table.room.pk].append(user_id)
        elif seat:
            present.append(seat.pk)
    for room_id, user_ids in returning.items():
        _welcome_back(room_id, user_ids)
    if present:
        now = timezone.now()
        # A full disk must not also stop people from looking at their table.
        with suppress(OperationalError):
            Seat.objects.filter(pk__in=present, seen_at__lt=now - _STAMP_EVERY).update(seen_at=now)


def arrive(room_id: int, user_id: int) -> Table:
    """The table for someone who has just opened it or asked after it."""
    table = loading.current(room_id)
    seat = table.seat_of(user_id)
    note_present([(table, user_id)])
    return loading.current(room_id) if seat and seat.away_since else table


def _welcome_back(room_id: int, user_ids: list[int]) -> None:
    with changing(room_id) as table:
        for seat in filter(None, map(table.seat_of, user_ids)):
            seats.come_back(table, seat)
