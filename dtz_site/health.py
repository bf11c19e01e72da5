"""Whether each part of the site is up. A check returns what is wrong, or nothing."""

from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext as _
from redis import Redis, RedisError

from games.models import Match, Pulse

_WORKER_SILENCE = timedelta(seconds=5)
_MOST_OVERDUE_SECONDS = 30
_CODE_NAMES = ("sqlite_errorname", "sqlstate")
_SQLITE_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")
_POSTGRES_DISK_FAULTS = ("53100", "58030")


def database() -> str:
    try:
        Pulse.objects.exists()
    except DatabaseFault as fault:
        return str(fault).strip() or "no answer"
    return ""


def disk() -> str:
    """Whether the database can store anything. It reads well enough on a full disk."""
    try:
        probe = Pulse(role=Pulse.PROBE, at=timezone.now())
        Pulse.objects.bulk_create(
            [probe], update_conflicts=True, unique_fields=["role"], update_fields=["at"]
        )
    except DatabaseFault as fault:
        sqlite_code, postgres_code = (getattr(fault.__cause__, name, None) for name in _CODE_NAMES)
        if (sqlite_code or "").startswith(_SQLITE_DISK_FAULTS) or postgres_code in _POSTGRES_DISK_FAULTS:
            return str(fault).strip()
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
        return _("no worker has been heard from")
    if is_alive(Pulse.WEB) and (overdue := overdue_seconds()) > _MOST_OVERDUE_SECONDS:
        return _("a table has waited %d s for a worker") % overdue
    return ""


def is_alive(role: str) -> bool:
    return Pulse.objects.filter(role=role, at__gte=timezone.now() - _WORKER_SILENCE).exists()


def overdue_seconds() -> float:
    now = timezone.now()
    oldest = Match.objects.filter(due_at__lt=now).aggregate(oldest=Min("due_at"))["oldest"]
    return float((now - oldest).total_seconds()) if oldest else 0


def parts_down() -> list[str]:
    """Only the causes: a worker can do nothing without any of the others."""
    try:
        down = ["database"] if database() else ["disk"] if disk() else []
        down += ["redis"] if settings.REDIS_URL and redis() else []
        return down or (["worker"] if worker() else [])
    except DatabaseFault:
        return ["database"]
