"""`dtz-backup/1`: gzipped JSON lines that either database can read back. docs/backup.md has the format."""

import errno
import gzip
import json
import os
import shutil
import tempfile
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble, console, database
from dtz_site.common.limits import CLIP_BYTES
from dtz_site.notebook import Setting

FORMAT = "dtz-backup/1"
# So that the owner still hears from a site that has moved.
ALERT_SETTINGS = (Setting.ALERT_URLS, Setting.ALERT_LANGUAGE, Setting.MONITOR_URL)
# The longest row is an upload of 2 MB, with its Chinese escaped twice over.
_LONGEST_LINE = 64 << 20
_UNREADABLE = (OSError, EOFError, ValueError, StopIteration, RecursionError, zlib.error)
_MOST_KEPT_FREE, _CHECK_SPACE_EVERY = 100 << 20, 100_000


def spare_bytes(folder: Path) -> int:
    """What a backup may take of that disk. The rest is left for the live database."""
    disk = shutil.disk_usage(folder)
    return disk.free - min(_MOST_KEPT_FREE, disk.total // 20)


def write_backup(path: Path) -> int:
    """Returns the number of rows. The file appears whole or not at all, readable by its owner alone."""
    # It would leave out the tables and columns that this dtz does not know.
    database.refuse_newer()
    with writing_to(path):
        return _write(path)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        words = format_lazy(_("Can't write {path}: {cause}."), path=path, cause=console.cause_of(error))
        raise Trouble(words) from None


def _write(path: Path) -> int:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        rows, unchecked = 0, _CHECK_SPACE_EVERY
        with os.fdopen(descriptor, "wb") as file:
            with gzip.open(file, "wt", encoding="utf-8", compresslevel=4) as text, _one_moment():
                for line in _lines():
                    rows += isinstance(line, tuple)
                    if unchecked >= _CHECK_SPACE_EVERY:
                        _check_space(path.parent)
                        unchecked = 0
                    unchecked += text.write(json.dumps(line, default=_as_text) + "\n")
                text.write(json.dumps({"rows": rows}) + "\n")
            file.flush()
            os.fsync(file.fileno())
        checked_header(Path(draft))
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return rows


def _check_space(folder: Path) -> None:
    if spare_bytes(folder) <= 0:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _as_text(value: Any) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value.isoformat())


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every query inside sees the same state, and no table waits for it."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # Not `atomic`, which would take SQLite's write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _lines() -> Iterator[dict[str, Any] | tuple[Any, ...]]:
    # The models as the database has them, which may be older than this code: people back up before migrating.
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise Trouble(_("The database is empty. Check DTZ_DATA_DIR or DATABASE_URL."))
    yield {"format": FORMAT, "migrations": applied, "secret_key": settings.SECRET_KEY}
    if alerts := {setting: setting.get() for setting in ALERT_SETTINGS if setting.get()}:
        yield {"alerts": alerts}
    for path in sorted((settings.DATA_DIR / "voice").glob("[!.]*")):
        if path.is_file() and path.name.isascii() and path.stat().st_size <= CLIP_BYTES:
            yield {"voice": path.name, "content": path.read_bytes()}
    for model in loader.project_state(applied).apps.get_models(include_auto_created=True):
        columns = [field.attname for field in model._meta.concrete_fields]
        yield {"model": model._meta.label_lower, "columns": columns}
        yield from model._base_manager.order_by("pk").values_list(*columns).iterator(chunk_size=2000)


def checked_header(path: Path) -> dict[str, Any]:
    """Reads the whole file, so that a damaged one is refused before anything is erased."""
    try:
        lines = lines_of(path)
        header: dict[str, Any] = next(lines)
        rows, last = 0, None
        if not _is_a_header(header):
            raise ValueError
        for last in lines:
            rows += isinstance(last, list)
    except FileNotFoundError:
        words = _("{path} does not exist.")
    except PermissionError:
        words = _("{path} can't be read by this user. Nothing was changed.")
    except _UNREADABLE:
        words = _("{path} is not a dtz backup, or it is damaged. Nothing was changed.")
    else:
        if last == {"rows": rows}:
            return header
        words = _("{path} is cut short. Nothing was changed.")
    raise Trouble(format_lazy(words, path=path))


def begins_soundly(path: Path) -> bool:
    """Quick enough for a page, since it reads one line."""
    try:
        return _is_a_header(next(lines_of(path)))
    except _UNREADABLE:
        return False


def _is_a_header(line: Any) -> bool:
    match line:
        case {"format": str(name)} if name != FORMAT:
            return name.startswith("dtz-backup/")
        case {"format": _, "secret_key": str(), "migrations": [_, *_] as migrations}:
            return all(isinstance(each, list) and list(map(type, each)) == [str, str] for each in migrations)
    return False


def lines_of(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as text:
        yield from map(json.loads, iter(lambda: text.readline(_LONGEST_LINE), ""))
