"""How the site is, in the active language."""

import os
import shutil
from collections.abc import Callable, Iterator

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dtz_site import database
from games.live import voice
from games.models import Message, Room

from . import alerts, backups, from_outside, parts
from .findings import ASK_FOR_HELP, FREE_SPACE, RESTART, Finding, Level

_GB = 1024**3
# What is so when the part is up, and when it is down.
_STATES = {
    "redis": (
        gettext_lazy("The site's processes hear one another."),
        gettext_lazy("Redis is not working, so tables are slow and bots stand still."),
    ),
    "database": (
        gettext_lazy("The site's data can be read."),
        gettext_lazy("The site can't reach its data, so nobody can play."),
    ),
    "disk": (
        gettext_lazy("Moves are being stored."),
        gettext_lazy("The disk takes nothing more, so no move can be stored."),
    ),
    "web": (gettext_lazy("Pages are being served."), gettext_lazy("Pages are not being served.")),
    "worker": (
        gettext_lazy("Bots, clocks and results are running."),
        gettext_lazy("Bots, clocks or results have stopped."),
    ),
}


def examine(address: str, patience_seconds: float) -> Iterator[Finding]:
    yield from _services(address, patience_seconds)
    yield _free_space()
    yield from backups.findings()
    yield alerts.finding()
    yield from from_outside.findings(address, patience_seconds)
    yield from _notes()


def _state(part: str, fault: str, command: str = "") -> Finding:
    up, down = map(str, _STATES[part])
    if not fault:
        return Finding(Level.OK, part, up)
    return Finding(Level.FAIL, part, down, str(FREE_SPACE if part == "disk" else RESTART), (fault, command))


def _services(address: str, patience_seconds: float) -> Iterator[Finding]:
    """Only causes: what can't work without a part that is down is not looked at."""
    # The running site may have another user, quota or version than whoever asks.
    down_there = from_outside.parts_down_at(address, patience_seconds)

    def state_of(check: Callable[[], str], command: str) -> Finding:
        is_down_there = check.__name__ in down_there
        fault = check() or (_("the running site says that this part is down") if is_down_there else "")
        return _state(check.__name__, fault, command)

    needed = [state_of(parts.redis, _("Start Redis, or correct REDIS_URL."))] if settings.REDIS_URL else []
    yield from needed
    try:
        migrations = _migrations()
        yield state_of(parts.database, _database_command())
        yield migrations
        if migrations.is_bad:
            return
        yield from (_rooms(), _reports())
        yield (disk := state_of(parts.disk, _("Free some space where the database is kept.")))
        if not any(each.is_bad for each in (*needed, disk)):
            command = _("Run `dtz %s` with these same settings, and read its log.")
            for check in (parts.web, parts.worker):
                yield state_of(check, command % (check.__name__ if settings.SCALED else "serve"))
    except DatabaseFault as fault:
        yield _state("database", str(fault).strip() or type(fault).__name__, _database_command())


def _migrations() -> Finding:
    if database.is_newer():
        cause = _("the database was last used by a newer dtz")
        command = _("Install that version again, or restore a backup from before the upgrade.")
    elif pending := database.pending_migrations():
        cause, command = _("%d not applied") % pending, _("Run `dtz migrate`.")
    else:
        return Finding(Level.OK, "migrations", _("The data fits this version of the site."))
    text = _("The data does not fit this version of the site.")
    return Finding(Level.FAIL, "migrations", text, str(ASK_FOR_HELP), (cause, command))


def _database_command() -> str:
    if connection.vendor == "postgresql":
        return _("Start PostgreSQL and create the database (docs/deployment.md), or correct DATABASE_URL.")
    return _("Check the file and the free space in DTZ_DATA_DIR (%s).") % settings.DATA_DIR


def _rooms() -> Finding:
    if aside := Room.objects.exclude(fault="").count():
        text = _("Rooms set aside because their match can't be read: %d") % aside
        return Finding(Level.WARN, "rooms", text, _("In the admin, try to bring each back, or dissolve it."))
    return Finding(Level.OK, "rooms", _("No room is stuck."))


def _reports() -> Finding:
    if waiting := Message.objects.filter(reported=True).count():
        remedy = _("Read them in the admin, then mute the sender or dismiss the report.")
        return Finding(Level.WARN, "reports", _("Reported messages that wait: %d") % waiting, remedy)
    return Finding(Level.OK, "reports", _("No report is waiting."))


def _free_space() -> Finding:
    disk = shutil.disk_usage(settings.DATA_DIR)
    sizes = {"free": filesizeformat(disk.free), "total": filesizeformat(disk.total)}
    text = _("%(free)s free of %(total)s") % sizes
    if disk.free >= max(_GB, min(disk.total / 10, 5 * _GB)):
        return Finding(Level.OK, "space", text)
    return Finding(Level.WARN, "space", _("The disk is filling up: %s.") % text, str(FREE_SPACE))


def _notes() -> Iterator[Finding]:
    if settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXIES:
        text = _("The site can't tell visitors' addresses apart, so one person can use up everyone's limits.")
        command = _("Set DTZ_TRUSTED_PROXIES to the proxy's address.")
        yield Finding(Level.NOTE, "settings", text, str(ASK_FOR_HELP), (command,))
    if len(settings.SECRET_KEY) < 32:
        text = _("The key that signs log-ins is short enough to guess.")
        command = _("Give DTZ_SECRET_KEY 50 random characters, or leave it unset.")
        yield Finding(Level.NOTE, "settings", text, str(ASK_FOR_HELP), (command,))
    for clip in voice.clip_files():
        if fault := voice.fault_of(clip):
            # A name from a Chinese Windows is no UTF-8.
            name = os.fsencode(clip.name).decode(errors="replace")
            text = _("%(file)s is not used: %(fault)s.") % {"file": name, "fault": fault}
            where = _("The folder is %s. docs/table.md lists the names.") % clip.parent
            yield Finding(Level.NOTE, "recordings", text, _("Rename it, replace it or delete it."), (where,))
