"""Time during which the site was down counts against nobody, and nor does a step of the wall clock."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Least
from django.utils import timezone

from games.models import Competition, Match, Pulse, Room, Seat, Visitor, Vote
from games.table.votes import OPEN_FOR

logger = logging.getLogger(__name__)

PULSE_SECONDS = 0.5
GAP = timedelta(seconds=3)
_SLACK = timedelta(seconds=1)


def stamp(role: str, gap: timedelta = GAP) -> None:
    now, step_back = timezone.now(), max(gap, GAP)
    if Pulse.objects.filter(role=role, at__range=(now - gap, now + step_back)).update(
        at=now, seconds_made_good=0
    ):
        return
    with transaction.atomic():
        pulses = (
            Pulse.objects.filter(role__in=(Pulse.WEB, Pulse.SWEEPER)).select_for_update().order_by("role")
        )
        others = {pulse.role: pulse for pulse in pulses}
        own, now = others.pop(role, None), timezone.now()
        if own is None:
            Pulse.objects.bulk_create([Pulse(role=role, at=now)], ignore_conflicts=True)
            return
        silence = now - own.at
        if silence < -step_back:
            logger.warning("The clock has stepped back by %s", -silence)
            _make_good(now, silence)
            Pulse.objects.filter(at__gt=now).update(at=Least(F("at") + silence, now))
        elif (lost := silence - timedelta(seconds=own.seconds_made_good)) > gap:
            logger.info("Back after a gap", extra={"role": role, "seconds": silence.total_seconds()})
            _make_good(now, lost)
            for other in others.values():
                other.seconds_made_good += max(0, (now - max(own.at, other.at)).total_seconds())
                other.save()
        Pulse.objects.filter(role=role).update(at=timezone.now(), seconds_made_good=0)


def restarted() -> None:
    """The only process is starting: it was down, however briefly."""
    stamp(Pulse.WEB, gap=timedelta())
    Pulse.objects.update_or_create(
        role=Pulse.SWEEPER, defaults={"at": timezone.now(), "seconds_made_good": 0}
    )


def restart_waits_from_the_future() -> None:
    """A change that was under way as the clock stepped back is stored after the others were made good."""
    ahead = Match.objects.filter(due_at__isnull=False, waiting_since__gt=timezone.now() + GAP)
    if not (room_ids := list(ahead.values_list("room", flat=True))):
        return
    with transaction.atomic():
        free = Room.objects.filter(pk__in=room_ids).select_for_update(skip_locked=True, no_key=True)
        room_ids, now = list(free.values_list("pk", flat=True)), timezone.now()
        Room.objects.filter(pk__in=room_ids).update(revision=F("revision") + 1)
        still_ahead = ahead.filter(room__in=room_ids, waiting_since__gt=now + GAP)
        still_ahead.update(due_at=F("due_at") - F("waiting_since") + now, waiting_since=now)


def reachable_until(now: datetime) -> datetime | None:
    """The last moment at which players are known to have been able to act. Later deadlines must wait."""
    pulse = Pulse.objects.filter(role=Pulse.WEB).values_list("at", flat=True).first()
    return pulse and min(now, pulse + _SLACK)


def _make_good(now: datetime, lost: timedelta) -> None:
    """Moves every deadline on by `lost`, which is negative when the clock has stepped back."""
    # The rooms come first: that takes their locks, and outdates every remembered table.
    rooms = Room.objects.filter(status__in=[Room.Status.WAITING, Room.Status.PLAYING])
    # In the order in which everything takes them, or two could deadlock.
    list(rooms.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    rooms.update(revision=F("revision") + 1, due_at=F("due_at") + lost)
    waiting = Match.objects.filter(due_at__isnull=False)
    waiting.filter(due__in=[Match.Due.TIMEOUT, Match.Due.DEAL]).update(
        due_at=F("due_at") - F("waiting_since") + now, waiting_since=now
    )
    waiting.filter(due__in=[Match.Due.BOT, Match.Due.SLOW_BOT]).update(
        due_at=Least(F("due_at") + lost, F("due_at") - F("waiting_since") + now),
        waiting_since=Least(F("waiting_since") + lost, now),
    )
    waiting.filter(due=Match.Due.SETTLE, due_at__gt=now).update(due_at=now)
    stopped = Match.objects.in_play().filter(stopped_since__isnull=False)
    stopped.update(stopped_since=Least(F("stopped_since") + lost, now))
    # Capped, for a vote or an absence that began after the gap and before anyone noticed it.
    unexpired = Q(passed=None) | Q(expires_at__gte=now - lost)
    votes = Vote.objects.filter(unexpired, match__ending="")
    votes.update(expires_at=Least(F("expires_at") + lost, now + OPEN_FOR))
    Seat.objects.filter(away_since__isnull=False).update(away_since=Least(F("away_since") + lost, now))
    Seat.objects.update(seen_at=now)
    Visitor.objects.update(seen_at=now)
    # A start time was announced, and stands.
    # One that is locked is being moved on, and may be waiting for a room that we hold.
    resting = (
        Competition.objects.filter(due_at__isnull=False)
        .exclude(status=Competition.Status.ENTERING)
        .select_for_update(skip_locked=True, no_key=True)
    )
    Competition.objects.filter(pk__in=resting.values("pk")).update(
        due_at=Least(F("due_at") + lost, now + Competition.PUT_OFF_FOR)
    )
