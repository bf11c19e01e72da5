"""`dtz backup FILE` and `dtz restore FILE`."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.db import Error as DatabaseFault

from dtz_site import Trouble, database, environment

from . import automatic
from .archive import write_backup


def backup(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz backup", description="Copy everything into one file, while the site runs."
    )
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("file", type=Path, nargs="?")
    target.add_argument("--nightly", action="store_true", help="make last night's backup, if it is missing")
    options = parser.parse_args(argv)
    django.setup()
    with database.reaching_the_database():
        if options.nightly:
            automatic.back_up_tonight()
            print(f"The newest backup is {automatic.newest()}")
        else:
            _back_up_to(options.file.absolute())
    return 0


def _back_up_to(path: Path) -> None:
    if path.resolve().parent == settings.DATA_DIR and path.name.startswith(("dtz.sqlite3", "secret_key")):
        raise Trouble(f"{path} is the site's own data. Choose another name.")
    try:
        rows = write_backup(path)
    except OSError as error:
        raise Trouble(f"can't write {path}: {error.strerror}") from None
    print(f"Wrote {rows} rows to {path}. It holds the secret key and every hand: keep it private.")


def restore(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz restore", description="Bring a backup back, on either database."
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--force", action="store_true", help="erase the data that is there, keeping a copy")
    parser.add_argument("--no-copy", action="store_true", help="with --force, keep no copy")
    options = parser.parse_args(argv)
    django.setup()

    from . import restoring

    header = restoring.restorable_header(options.file)
    with database.reaching_the_database():
        if database.holds_data() and not options.force:
            raise Trouble(
                "the database already holds data. Nothing was changed; --force erases it and restores."
            )
        with restoring.database_to_ourselves():
            kept = [_kept_copy()] if database.holds_data() and not options.no_copy else []
            try:
                with _replacing_the_key(header["secret_key"]):
                    changes = restoring.restore(options.file, header)
            except Exception as fault:
                raise Trouble(f"can't restore {options.file}: {fault}. Nothing was changed.") from None
    try:
        restoring.restore_voice_folder(options.file)
    except OSError as error:
        changes.append(f"The database is restored, but the voice folder is not: {error.strerror}.")
    if environment.text("DTZ_SECRET_KEY") not in ("", header["secret_key"]):
        changes.append(
            "DTZ_SECRET_KEY is not the backup's key, so everyone is logged out. See docs/backup.md."
        )
    print(*kept, *changes, f"Restored {options.file}.", sep="\n")
    return 0


def _kept_copy() -> str:
    try:
        return automatic.keep_before_restoring()
    except (Trouble, OSError, DatabaseFault) as fault:
        raise Trouble(
            f"can't keep a copy of the present data ({str(fault).rstrip('.')}). "
            "Nothing was changed; --no-copy restores without one."
        ) from None


@contextmanager
def _replacing_the_key(key: str) -> Iterator[None]:
    """Log-ins and recovery links are signed with it, and they are all that a guest has.

    It is written before the block and put in place after it, so that a full disk can't come between the two.
    """
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        draft = Path(folder, "key")
        draft.touch(0o600)
        draft.write_text(key)
        yield
        if not environment.text("DTZ_SECRET_KEY"):
            draft.replace(settings.SECRET_KEY_FILE)
