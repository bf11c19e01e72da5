"""Redis, the database and the workers."""

from collections.abc import Iterator

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.utils.translation import gettext as _

from dtz_site import health, schema
from games.models import Room

from .finding import Finding, Level, verdict
from .outside import parts_down_at


def services(address: str, patience_seconds: float) -> Iterator[Finding]:
    redis_problem = health.redis() if settings.REDIS_URL else ""
    if settings.REDIS_URL:
        yield verdict("redis", redis_problem, _("Start Redis, or correct REDIS_URL."))
    try:
        migrations = _migrations()
    except DatabaseFault as fault:
        yield Finding(Level.FAIL, "database", str(fault).strip(), _database_remedy())
        return
    yield Finding(Level.OK, "database")
    yield migrations
    if migrations.level == Level.FAIL:
        return
    if aside := Room.objects.exclude(fault="").count():
        yield Finding(
            Level.NOTE, "rooms", _("Rooms set aside: %d. See Rooms in the admin, and docs/faults.md") % aside
        )
    disk_problem = health.disk()
    # A quota can stop the site's user, and not whoever runs the doctor.
    if not disk_problem and "disk" in parts_down_at(address, patience_seconds):
        disk_problem = _("the running site can't write to its database")
    if disk_problem:
        yield Finding(Level.FAIL, "disk", disk_problem, _("Free some space where the database is kept."))
    elif redis_problem:
        yield Finding(Level.FAIL, "worker", _("it gets no work without Redis"), _("Mend Redis first."))
    else:
        remedy = _("Run `dtz %s` with these same settings, and read its log.")
        yield verdict("worker", health.worker(), remedy % ("worker" if settings.SCALED else "serve"))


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
