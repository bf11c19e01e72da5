"""The site's own `backups/` folder: making a backup in it, and which of them are kept."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble, database
from dtz_site.notebook import Chore, taking_turns

from .archive import begins_soundly, checked_header, spare_bytes, write_backup, writing_to

logger = logging.getLogger(__name__)

MAKING = Chore("backup")
NIGHTLY, MANUAL, BEFORE = "nightly", "manual", "before"
# Of the manual ones, and of those made before a change.
LATEST_KEPT = 5
_DAILY, _WEEKLY = 7, 4
_GROWTH = 1.25
_AFTER_MIDNIGHT = timedelta(hours=4)
_BEFORE_CHANGES = ("before-migration-*.dtz", "before-upgrade-*.dtz", "before-restore-*")
_MANUAL_ONES = "manual-2???-??-??-??????.dtz"


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def nightly_path(night: date) -> Path:
    return folder() / f"{NIGHTLY}-{night}.dtz"


def kind_of(path: Path) -> str:
    first_word = path.name.partition("-")[0]
    return first_word if path.parent == folder() and first_word in (NIGHTLY, BEFORE) else MANUAL


def made_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def newest_first() -> list[Path]:
    return sorted(filter(begins_soundly, folder().glob("*.dtz")), key=made_at, reverse=True)


def newest() -> Path | None:
    """Of this site's data, which what a restore erased is not."""
    return next((path for path in newest_first() if not path.name.startswith("before-restore-")), None)


def set_aside() -> list[Path]:
    return sorted(folder().glob("*.damaged"))


def add(path: Path) -> None:
    with writing_to(path):
        folder().mkdir(mode=0o700, exist_ok=True)
    write_backup(path)


def back_up_tonight() -> None:
    """Processes that share a data folder take turns, and only the first finds anything to do."""
    path = nightly_path(night_before(timezone.now()))
    with _as_the_chore():
        if path.exists():
            _set_aside_if_damaged(path)
        if not path.exists():
            _add_in_turn(path)


def back_up_now() -> Path:
    with _as_the_chore():
        _add_in_turn(path := folder() / f"{MANUAL}-{timezone.localtime():%Y-%m-%d-%H%M%S}.dtz")
    return path


@contextmanager
def _as_the_chore() -> Iterator[None]:
    try:
        with writing_to(folder()), taking_turns(settings.DATA_DIR / "backup.lock"):
            yield
    except Trouble as trouble:
        MAKING.failed(trouble)
        raise


def _add_in_turn(path: Path) -> None:
    for draft in [*folder().glob(f".{NIGHTLY}-*"), *folder().glob(f".{MANUAL}-*")]:
        draft.unlink()
    _make_room()
    add(path)
    MAKING.succeeded()
    for other in [*_nightlies().values(), *_oldest_first(_MANUAL_ONES, *_BEFORE_CHANGES)]:
        # Reading them all takes long, and someone waits for a manual one.
        if kind_of(path) == NIGHTLY and other != path and other.suffix == ".dtz":
            _set_aside_if_damaged(other)
    thin_out(night_before(timezone.now()))


def _set_aside_if_damaged(path: Path) -> None:
    """Renamed, so that it takes no sound one's place, and `dtz doctor` sees it without reading it."""
    try:
        checked_header(path)
    except Trouble:
        logger.error("The backup %s can't be read", path)
        path.rename(path.with_suffix(".damaged"))


def _make_room() -> None:
    """The oldest give way to a new one, if that would be enough. The latest two never do."""
    if (latest := newest()) is None:
        return
    missing = latest.stat().st_size * _GROWTH - spare_bytes(folder())
    oldest_first = sorted([*_nightlies().values(), *folder().glob(_MANUAL_ONES)], key=_date_in_name)[:-2]
    if sum(path.stat().st_size for path in oldest_first) < missing:
        return
    for path in oldest_first:
        if missing > 0:
            missing -= path.stat().st_size
            logger.warning("The disk is nearly full, so the backup %s gives way", path)
            path.unlink()


def _date_in_name(path: Path) -> str:
    return path.stem.partition("-")[2]


def surplus_nights(nights: Iterable[date], tonight: date) -> set[date]:
    """All but the latest nights and, of those before them, the first of each of the latest weeks."""
    # One dated in the future, by a wrong clock, must not push out the real ones.
    earlier = sorted({night for night in nights if night <= tonight}, reverse=True)[_DAILY:]
    first_of_week = {night.isocalendar()[:2]: night for night in earlier}
    return set(earlier) - set(list(first_of_week.values())[:_WEEKLY])


def thin_out(tonight: date) -> None:
    for night in surplus_nights(_nightlies(), tonight):
        nightly_path(night).unlink()
    for alike in (_oldest_first(_MANUAL_ONES), _oldest_first(*_BEFORE_CHANGES)):
        for path in alike[:-LATEST_KEPT]:
            path.unlink()


def _nightlies() -> dict[date, Path]:
    """Not a copy that someone has made of one, under a longer name."""
    found = folder().glob("nightly-2[0-9][0-9][0-9]-[01][0-9]-[0-3][0-9].dtz")
    return {date.fromisoformat(_date_in_name(path)): path for path in found}


def _oldest_first(*patterns: str) -> list[Path]:
    return sorted((path for pattern in patterns for path in folder().glob(pattern)), key=made_at)


def protect_the_data(plan: Sequence[Any], **_signal: Any) -> None:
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
        words = _("The database was not migrated, because its backup failed. {cause}")
        raise Trouble(format_lazy(words, cause=trouble)) from None


def keep_before_restoring() -> object:
    """Says where the copy is. No other backup gives way to it: one of them may be what is being restored."""
    path = folder() / f"before-restore-{timezone.localtime():%Y-%m-%d-%H%M%S}.dtz"
    if not database.is_newer():
        add(path)
    elif connection.vendor == "sqlite":
        # Only the newer dtz could write it as a backup.
        path = path.with_suffix(".sqlite3")
        with writing_to(path), database.reaching_the_database(), connection.cursor() as cursor:
            folder().mkdir(mode=0o700, exist_ok=True)
            path.touch(0o600)
            cursor.execute("VACUUM INTO %s", [str(path)])
    else:
        return _("The data that was erased was a newer dtz's, so no copy of it could be made.")
    return format_lazy(_("The data that was erased is kept in {path}."), path=path)


def night_before(moment: datetime) -> date:
    return (moment.astimezone(timezone.get_default_timezone()) - _AFTER_MIDNIGHT).date()


def database_made_at() -> datetime:
    """A restore makes it anew."""
    applied = MigrationRecorder(connection).applied_migrations().values()
    return min((migration.applied for migration in applied), default=timezone.now())


def is_missed(moment: datetime) -> bool:
    """Whether the night before that moment has no backup, though the site was there."""
    night = night_before(moment)
    return not begins_soundly(nightly_path(night)) and night_before(database_made_at()) < night
