"""A seat is away when none of its holder's pages has been heard from for a while."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from games.models import Seat

from .refusal import Stale
from .state import Table

AWAY_AFTER = timedelta(seconds=20)


def fallen_silent(now: datetime) -> QuerySet[Seat]:
    return Seat.objects.filter(away_since=None, user__isnull=False, seen_at__lt=now - AWAY_AFTER)


def mark_away(table: Table) -> None:
    last_seen = dict(fallen_silent(table.now).filter(room_id=table.room.pk).values_list("pk", "seen_at"))
    if not last_seen:
        raise Stale
    for seat in table.seats:
        seat.away_since = last_seen.get(seat.pk, seat.away_since)
