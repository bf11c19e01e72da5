"""Time during which the site was down counts against nobody."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.models import Match, Pulse, Room, Seat, Vote

logger = logging.getLogger(__name__)

PULSE_SECONDS = 0.5
GAP = timedelta(seconds=3)
_SLACK = timedelta(seconds=1)


def stamp(role: str, gap: timedelta = GAP) -> None:
    now = timezone.now()
    if Pulse.objects.filter(role=role, at__gte=now - gap).update(at=now):
        return
    with transaction.atomic():
        pulse, created = Pulse.objects.select_for_update().get_or_create(role=role, defaults={"at": now})
        if not created and now - pulse.at > gap:
            logger.info("Back after a gap", extra={"role": role, "seconds": (now - pulse.at).total_seconds()})
            _make_good(now, now - pulse.at)
        Pulse.objects.filter(role=role).update(at=timezone.now())


def restarted() -> None:
    """The only process is starting: it was down, however briefly."""
    stamp(Pulse.WEB, gap=timedelta())
    Pulse.objects.update_or_create(role=Pulse.SWEEPER, defaults={"at": timezone.now()})


def reachable_until(now: datetime) -> datetime | None:
    """The last moment at which players are known to have been able to act. Later deadlines must wait."""
    pulse = Pulse.objects.filter(role=Pulse.WEB).values_list("at", flat=True).first()
    return pulse and min(now, pulse + _SLACK)


def _make_good(now: datetime, lost: timedelta) -> None:
    # The rooms come first: that takes their locks, and outdates every remembered table.
    rooms = Room.objects.filter(status__in=[Room.Status.WAITING, Room.Status.PLAYING])
    # In the order in which a batch of moves takes them, or the two could deadlock.
    list(rooms.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    rooms.update(revision=F("revision") + 1, due_at=F("due_at") + lost)
    Match.objects.filter(due_at__isnull=False, due__in=[Match.Due.TIMEOUT, Match.Due.DEAL]).update(
        due_at=F("due_at") - F("waiting_since") + now, waiting_since=now
    )
    live = Match.objects.filter(status=Match.Status.IN_PROGRESS)
    Vote.objects.filter(match__in=live, passed=None).update(expires_at=F("expires_at") + lost)
    Seat.objects.update(seen_at=now, away_since=F("away_since") + lost)
