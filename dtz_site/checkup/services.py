"""Redis, the database and the site's own processes."""

from collections.abc import Callable, Iterator

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.utils.translation import gettext as _

from dtz_site import health, schema
from games.models import Room

from .finding import Finding, Level, verdict
from .outside import parts_down_at


def services(address: str, patience_seconds: float) -> Iterator[Finding]:
    # The running site may have another user, quota or version than whoever asks.
    down_there = parts_down_at(address, patience_seconds)

    def problem_of(check: Callable[[], str]) -> str:
        is_down_there = check.__name__ in down_there
        return check() or (_("the running site says that this part is down") if is_down_there else "")

    redis_problem = problem_of(health.redis) if settings.REDIS_URL else ""
    if settings.REDIS_URL:
        yield verdict("redis", redis_problem, _("Start Redis, or correct REDIS_URL."))
    try:
        migrations = _migrations()
    except DatabaseFault as fault:
        yield Finding(Level.FAIL, "database", str(fault).strip(), _database_remedy())
        return
    yield verdict("database", problem_of(health.database), _database_remedy())
    yield migrations
    if migrations.level == Level.FAIL:
        return
    if aside := Room.objects.exclude(fault="").count():
        yield Finding(
            Level.NOTE, "rooms", _("Rooms set aside: %d. See Rooms in the admin, and docs/faults.md") % aside
        )
    if disk_problem := problem_of(health.disk):
        yield Finding(Level.FAIL, "disk", disk_problem, _("Free some space where the database is kept."))
    elif redis_problem:
        yield Finding(Level.FAIL, "worker", _("it gets no work without Redis"), _("Mend Redis first."))
    else:
        remedy = _("Run `dtz %s` with these same settings, and read its log.")
        for check in (health.web, health.worker):
            command = check.__name__ if settings.SCALED else "serve"
            yield verdict(check.__name__, problem_of(check), remedy % command)


def _migrations() -> Finding:
    if schema.is_newer():
        remedy = _("Install that version again, or restore a backup from before the upgrade.")
        return Finding(Level.FAIL, "migrations", _("the database was last used by a newer dtz"), remedy)
    pending = schema.pending_migrations()
    return verdict("migrations", _("%d not applied") % pending if pending else "", _("Run `dtz migrate`."))


def _database_remedy() -> str:
    if connection.vendor == "postgresql":
        return _("Start PostgreSQL and create the database (docs/deployment.md), or correct DATABASE_URL.")
    return _("Check the file and the free space in DTZ_DATA_DIR (%s).") % settings.DATA_DIR
