"""The backups that the site makes by itself, each night and before migrating, in its `backups/` folder."""

import fcntl
import logging
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from dtz_site import Trouble, database

from .archive import begins_soundly, checked_header, spare_bytes, write_backup

logger = logging.getLogger(__name__)

_DAILY, _WEEKLY, _BEFORE_CHANGES = 7, 4, 5
_GROWTH = 1.25
_NIGHTLY = "nightly-%Y-%m-%d.dtz"
_AFTER_MIDNIGHT = timedelta(hours=4)
_LOOK_SECONDS, _RETRY_SECONDS, _MOST_SECONDS = 60, 3600, 3600


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def nightly_path(night: date) -> Path:
    return folder() / night.strftime(_NIGHTLY)


def made_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def newest() -> Path | None:
    return max(filter(begins_soundly, folder().glob("*.dtz")), key=made_at, default=None)


def set_aside() -> list[Path]:
    return sorted(folder().glob("*.damaged"))


def add(path: Path) -> None:
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
        write_backup(path)
    except OSError as error:
        raise Trouble(f"can't write {path}: {error.strerror}.") from None


def set_aside_the_damaged() -> None:
    """Renamed, so that none takes a sound one's place, and `dtz doctor` sees it without reading it."""
    for path in [*_nightlies().values(), *_before_changes()]:
        if path.suffix == ".dtz":
            _set_aside_if_damaged(path)


def _set_aside_if_damaged(path: Path) -> None:
    try:
        checked_header(path)
    except Trouble:
        logger.error("The backup %s can't be read", path)
        path.rename(path.with_suffix(".damaged"))


def _make_room() -> None:
    """The oldest nights give way to a new one, if that would be enough. The latest two never do."""
    if (latest := newest()) is None:
        return
    missing = latest.stat().st_size * _GROWTH - spare_bytes(folder())
    oldest_first = [path for _night, path in sorted(_nightlies().items())][:-2]
    if sum(path.stat().st_size for path in oldest_first) < missing:
        return
    for path in oldest_first:
        if missing > 0:
            missing -= path.stat().st_size
            logger.warning("The disk is nearly full, so the backup %s gives way", path)
            path.unlink()


def thin_out(tonight: date) -> None:
    """Keeps the latest nights and, of those before them, the first of each of the latest weeks."""
    # One dated in the future, by a wrong clock, must not push out the real ones.
    nights = sorted((night for night in _nightlies() if night <= tonight), reverse=True)
    first_of_week = {night.isocalendar()[:2]: night for night in nights[_DAILY:]}
    for night in set(nights[_DAILY:]) - set(list(first_of_week.values())[:_WEEKLY]):
        nightly_path(night).unlink()
    for path in _before_changes()[:-_BEFORE_CHANGES]:
        path.unlink()


def _nightlies() -> dict[date, Path]:
    """Not a copy that someone has made of one, under a longer name."""
    found = folder().glob("nightly-2[0-9][0-9][0-9]-[01][0-9]-[0-3][0-9].dtz")
    return {date.fromisoformat(path.stem.removeprefix("nightly-")): path for path in found}


def _before_changes() -> list[Path]:
    found = [
        *folder().glob("before-migration-*.dtz"),
        *folder().glob("before-upgrade-*.dtz"),
        *folder().glob("before-restore-*"),
    ]
    return sorted(found, key=made_at)


def protect_the_data(plan: Sequence[Any], **_: Any) -> None:
    """Hears `pre_migrate`, which every start and every `dtz migrate` sends, even with nothing to apply."""
    database.refuse_newer()
    database.make_private()
    applied = len(MigrationRecorder(connection).applied_migrations())
    # Only a restore migrates inside a transaction, and what it migrates has just come from a backup.
    if not plan or not applied or connection.in_atomic_block:
        return
    # A start that fails again and again writes one name, and leaves the backups of other states alone.
    path = folder() / f"before-migration-{timezone.localdate()}-{applied}.dtz"
    try:
        add(path)
    except Trouble as trouble:
        raise Trouble(f"the database was not migrated, because its backup failed: {trouble}") from None


def keep_before_restoring() -> str:
    """Says where the copy is. No other backup gives way to it: one of them may be what is being restored."""
    path = folder() / f"before-restore-{timezone.localtime():%Y-%m-%d-%H%M%S}.dtz"
    if not database.is_newer():
        add(path)
    elif connection.vendor == "sqlite":
        # Only the newer dtz could write it as a backup.
        path = path.with_suffix(".sqlite3")
        folder().mkdir(mode=0o700, exist_ok=True)
        path.touch(0o600)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(path)])
    else:
        return "The data that was erased was a newer dtz's, so no copy of it could be made."
    return f"The data that was erased is kept in {path}."


def night_before(moment: datetime) -> date:
    return (moment.astimezone(timezone.get_default_timezone()) - _AFTER_MIDNIGHT).date()


def database_made_at() -> datetime:
    applied = MigrationRecorder(connection).applied_migrations().values()
    return min((migration.applied for migration in applied), default=timezone.now())


def back_up_tonight() -> None:
    """Processes that share a data folder take turns, and only the first finds anything to do."""
    tonight = night_before(timezone.now())
    path = nightly_path(tonight)
    with (settings.DATA_DIR / "backup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if path.exists():
            _set_aside_if_damaged(path)
        if path.exists():
            return
        for draft in folder().glob(".nightly-*"):
            draft.unlink()
        _make_room()
        add(path)
        set_aside_the_damaged()
        thin_out(tonight)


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


def is_missed(moment: datetime) -> bool:
    """Whether the night before that moment has no backup, though the site was there."""
    night = night_before(moment)
    return not begins_soundly(nightly_path(night)) and night_before(database_made_at()) < night


def _is_due() -> bool:
    """Also by day: on a machine that was off in the night, and as soon as a new site has anything to lose."""
    try:
        return is_missed(timezone.now()) or (newest() is None and database.holds_data())
    finally:
        connection.close()
