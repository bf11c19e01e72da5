"""Whether each part of the site is up. A check returns what is wrong, or nothing."""

from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db.models import Min
from django.utils import timezone
from redis import Redis, RedisError

from games.models import Match, Pulse

_WORKER_SILENCE = timedelta(seconds=5)
_MOST_OVERDUE_SECONDS = 30


def database() -> str:
    try:
        Pulse.objects.exists()
    except DatabaseFault as fault:
        return str(fault).strip() or "no answer"
    return ""


def redis() -> str:
    try:
        with Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1, retry=None
        ) as client:
            client.ping()
    except (RedisError, ValueError) as fault:
        return str(fault)
    return ""


def worker() -> str:
    """Needs the database, where workers leave their pulse."""
    if not is_alive(Pulse.SWEEPER):
        return "no worker has been heard from"
    if is_alive(Pulse.WEB) and (overdue := overdue_seconds()) > _MOST_OVERDUE_SECONDS:
        return f"a table has waited {overdue:.0f} s for a worker"
    return ""


def is_alive(role: str) -> bool:
    return Pulse.objects.filter(role=role, at__gte=timezone.now() - _WORKER_SILENCE).exists()


def overdue_seconds() -> float:
    now = timezone.now()
    oldest = Match.objects.filter(due_at__lt=now).aggregate(oldest=Min("due_at"))["oldest"]
    return float((now - oldest).total_seconds()) if oldest else 0


def parts_down() -> list[str]:
    down = ["database"] if database() else ["worker"] if worker() else []
    return [*down, "redis"] if settings.REDIS_URL and redis() else down
