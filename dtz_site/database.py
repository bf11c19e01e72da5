"""The database as a whole: reaching it, having it to ourselves, its version, and SQLite's files."""

import fcntl
import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import django
from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from . import VERSION, Trouble

logger = logging.getLogger(__name__)
_SYNC_SECONDS = 1
# Advisory locks. Whoever migrates or restores holds the first; a restore needs the second to itself.
MIGRATION_LOCK, SERVING_LOCK = 0x64747A, 0x64747B


def is_newer() -> bool:
    loader = MigrationLoader(connection)
    return any(key not in loader.graph.nodes for key in loader.applied_migrations)


def refuse_newer() -> None:
    if is_newer():
        words = _(
            "The database was last used by a newer dtz than this one ({version}). Nothing was changed. "
            "Install that version again, or `dtz restore --force` a backup from before the upgrade."
        )
        raise Trouble(format_lazy(words, version=VERSION))


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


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


@contextmanager
def only_process(otherwise: object) -> Iterator[None]:
    """Without Redis, two processes would not hear of each other's moves."""
    with (settings.DATA_DIR / "serve.lock").open("w") as lock:
        try:
            if not settings.SCALED:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            words = _("Another dtz is running on {folder}. {remedy}")
            raise Trouble(format_lazy(words, folder=settings.DATA_DIR, remedy=otherwise)) from None
        yield


@contextmanager
def reaching_the_database() -> Iterator[None]:
    try:
        yield
    except DatabaseFault as fault:
        if getattr(fault.__cause__, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            words = _(
                "{file} is damaged. Move it, and its -wal and -shm files, to another folder. "
                "Then `dtz restore` a backup."
            )
            raise Trouble(format_lazy(words, file=connection.settings_dict["NAME"]), fault) from None
        setting = "DATABASE_URL" if connection.vendor == "postgresql" else "DTZ_DATA_DIR"
        words = _("The database of {setting} can't be used. `dtz doctor` may say more.")
        raise Trouble(format_lazy(words, setting=setting), fault) from None


def refuse_a_newer_database() -> None:
    django.setup()
    with reaching_the_database():
        refuse_newer()


def holds_data() -> bool:
    tables = {"accounts_user", "games_room", "games_upload"}.intersection(
        connection.introspection.table_names()
    )
    with connection.cursor() as cursor:
        return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)
