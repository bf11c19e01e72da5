"""Whether each part of the site is up. A check returns what is wrong, or nothing.

Each goes the way that requests and jobs go, since a service can answer while our own use of it fails.
"""

from datetime import timedelta
from functools import cache

from django.conf import settings
from django.core.cache import cache as shared_cache
from django.core.handlers.wsgi import WSGIHandler
from django.db import Error as DatabaseFault
from django.db.models import Min
from django.test import RequestFactory
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.models import Match, Pulse
from games.table.clock import jobs
from games.table.store import notify

_SILENCE = timedelta(seconds=5)
_MOST_OVERDUE = timedelta(seconds=30)
# No table waits for these, and they can be busy for long.
_SLOW_QUEUES = dict.fromkeys((jobs.REVIEWS, jobs.CHORES), timedelta(minutes=15))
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
        Pulse.note(Pulse.PROBE)
    except DatabaseFault as fault:
        sqlite_code, postgres_code = (getattr(fault.__cause__, name, None) for name in _CODE_NAMES)
        if (sqlite_code or "").startswith(_SQLITE_DISK_FAULTS) or postgres_code in _POSTGRES_DISK_FAULTS:
            return str(fault).strip()
    return ""


def redis() -> str:
    """As a limit is counted, and as a move is announced."""
    try:
        shared_cache.set("health", 1, 1)
        notify.try_the_layer()
    except Exception as fault:
        return str(fault) or type(fault).__name__
    return ""


def web() -> str:
    """Needs the database. No deadline falls due while no web process leaves its pulse there."""
    if not is_alive(Pulse.WEB):
        return _("no web process has been heard from")
    request = RequestFactory().get("/", secure=True, headers={"Host": "localhost"})
    # The request would leave its own language behind.
    with translation.override(translation.get_language()):
        status = _handler().get_response(request).status_code
    return "" if status == 200 else _("the lobby answers %d") % status


@cache
def _handler() -> WSGIHandler:
    return WSGIHandler()


def worker() -> str:
    """Needs the database, where the sweeper and each queue's probe leave their pulses."""
    if not is_alive(Pulse.SWEEPER):
        return _("no worker has been heard from")
    if stuck := [
        queue for queue in jobs.QUEUES if not is_alive(queue, _SLOW_QUEUES.get(queue, _MOST_OVERDUE))
    ]:
        return _("jobs are not getting done: %s") % ", ".join(stuck)
    if is_alive(Pulse.WEB) and (overdue := overdue_seconds()) > _MOST_OVERDUE.total_seconds():
        return _("a table has waited %d s for a worker") % overdue
    return ""


def is_alive(role: str, silence: timedelta = _SILENCE) -> bool:
    return Pulse.objects.filter(role=role, at__gte=timezone.now() - silence).exists()


def overdue_seconds() -> float:
    now = timezone.now()
    oldest = Match.objects.filter(due_at__lt=now).aggregate(oldest=Min("due_at"))["oldest"]
    return float((now - oldest).total_seconds()) if oldest else 0


def parts_down() -> list[str]:
    """Only the causes: no process can do its work without the database, its disk or Redis."""
    try:
        down = ["database"] if database() else ["disk"] if disk() else []
        down += ["redis"] if settings.REDIS_URL and redis() else []
        return down or [check.__name__ for check in (web, worker) if check()]
    except DatabaseFault:
        return ["database"]
