"""Each night's backup. It is made in a process of its own, so that no table waits for it."""

import fcntl
import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from . import shelf

logger = logging.getLogger(__name__)

_AFTER_MIDNIGHT = timedelta(hours=4)
_LOOK_SECONDS, _RETRY_SECONDS, _MOST_SECONDS = 60, 3600, 3600


def night_before(moment: datetime) -> date:
    return (moment.astimezone(timezone.get_default_timezone()) - _AFTER_MIDNIGHT).date()


def database_made_at() -> datetime:
    applied = MigrationRecorder(connection).applied_migrations().values()
    return min((migration.applied for migration in applied), default=timezone.now())


def back_up_tonight() -> None:
    """Processes that share a data folder take turns, and only the first finds anything to do."""
    tonight = night_before(timezone.now())
    path = shelf.nightly_path(tonight)
    with (settings.DATA_DIR / "backup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if path.exists():
            return
        for draft in shelf.folder().glob(".nightly-*"):
            draft.unlink()
        shelf.add(path)
        shelf.set_aside_the_damaged()
        shelf.thin_out(tonight)


@contextmanager
def backed_up_each_night() -> Iterator[None]:
    stop = threading.Event()
    threading.Thread(target=_watch, args=[stop], name="backups", daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _watch(stop: threading.Event) -> None:
    pause = 0
    while not stop.wait(pause):
        pause = _LOOK_SECONDS
        try:
            if _is_due():
                command = ["nice", sys.executable, "-P", "-m", "dtz_site", "backup", "--nightly"]
                subprocess.run(command, capture_output=True, text=True, timeout=_MOST_SECONDS, check=True)
        except DatabaseFault:
            continue
        except (OSError, subprocess.SubprocessError) as fault:
            logger.error("The nightly backup failed: %s", getattr(fault, "stderr", None) or fault)
            pause = _RETRY_SECONDS


def _is_due() -> bool:
    """Also by day, on a machine that was off in the night."""
    tonight = night_before(timezone.now())
    try:
        return not shelf.nightly_path(tonight).exists() and night_before(database_made_at()) < tonight
    finally:
        connection.close()
