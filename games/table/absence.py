"""A seat is away, and a spectator has gone, when none of their pages has been heard from for a while."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from games.models import Seat, Visitor

from . import attendance, seats
from .refusal import Stale
from .state import Table

AWAY_AFTER = timedelta(seconds=20)
# Long enough to answer a message and come back.
SPECTATOR_GONE_AFTER = timedelta(minutes=5)


def fallen_silent(now: datetime) -> QuerySet[Seat]:
    return Seat.objects.filter(away_since=None, user__isnull=False, seen_at__lt=now - AWAY_AFTER)


def silent_spectators(since: datetime) -> QuerySet[Visitor]:
    return Visitor.objects.filter(removed=False, seen_at__lt=since)


def mark_away(table: Table) -> None:
    last_seen = dict(fallen_silent(table.now).filter(room_id=table.room.pk).values_list("pk", "seen_at"))
    if not drop_spectators(table, SPECTATOR_GONE_AFTER) and not last_seen:
        raise Stale
    for seat in table.seats:
        if seat.pk in last_seen:
            attendance.fall_silent(seat, last_seen[seat.pk])


def drop_spectators(table: Table, silent_for: timedelta) -> bool:
    """Whether any had been silent for that long."""
    silent = silent_spectators(table.now - silent_for).filter(room_id=table.room.pk)
    user_ids = list(silent.values_list("user_id", flat=True)) if table.visitors else []
    for user_id in user_ids:
        seats.end_visit(table, user_id)
    return bool(user_ids)
