"""The backups that the site makes by itself, in `backups/` of its data folder."""

import logging
from datetime import UTC, date, datetime
from pathlib import Path

from django.conf import settings

from dtz_site.cli import Trouble

from .reading import checked_header
from .writing import write_backup

logger = logging.getLogger(__name__)

_DAILY, _WEEKLY, _BEFORE_CHANGES = 7, 4, 5
_NIGHTLY = "nightly-%Y-%m-%d.dtz"


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def nightly_path(night: date) -> Path:
    return folder() / night.strftime(_NIGHTLY)


def made_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def newest() -> Path | None:
    return max(folder().glob("*.dtz"), key=made_at, default=None)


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
        try:
            checked_header(path)
        except Trouble:
            logger.error("The backup %s can't be read", path)
            path.rename(path.with_suffix(".damaged"))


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
    found = [*folder().glob("before-migration-*.dtz"), *folder().glob("before-upgrade-*.dtz")]
    return sorted(found, key=made_at)
