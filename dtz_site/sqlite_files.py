"""What SQLite's files need from us: privacy, and a bound on what a power cut takes."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import connection

logger = logging.getLogger(__name__)

_SYNC_SECONDS = 1


def make_private() -> None:
    """SQLite makes them readable by all, and gives each new log the database's mode."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        for ending in ("", "-wal", "-shm"):
            # Only its owner may change a file's mode, and some disks have no modes.
            with suppress(OSError):
                Path(f"{connection.settings_dict['NAME']}{ending}").chmod(0o600)


@contextmanager
def log_synced_each_second() -> Iterator[None]:
    """A commit only hands the log to the system, which would keep it in memory for half a minute."""
    stop = threading.Event()
    if connection.vendor == "sqlite":
        log = Path(f"{connection.settings_dict['NAME']}-wal")
        threading.Thread(target=_keep_synced, args=(log, stop), name="sync", daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _keep_synced(log: Path, stop: threading.Event) -> None:
    failing = False
    while not stop.wait(_SYNC_SECONDS):
        try:
            # Closing a file drops the process's locks on it. The log is the one file that SQLite never locks.
            with suppress(FileNotFoundError), log.open("rb") as file:
                os.fsync(file)
            failing = False
        except OSError:
            if not failing:
                logger.exception("The database's log can't be written to the disk")
            failing = True
