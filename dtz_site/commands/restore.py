"""`dtz restore FILE`."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings

from dtz_site import environment, startup
from dtz_site.cli import Trouble


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz restore", description="Bring a backup back, on either database."
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--force", action="store_true", help="erase the data that is there")
    options = parser.parse_args(argv)
    django.setup()

    from dtz_site.backup import restoring

    header = restoring.restorable_header(options.file)
    with startup.reaching_the_database():
        if restoring.holds_data() and not options.force:
            raise Trouble(
                "the database already holds data. Nothing was changed; --force erases it and restores."
            )
        with restoring.database_to_ourselves():
            try:
                with _replacing_the_key(header["secret_key"]):
                    changes = restoring.restore(options.file, header)
            except Exception as fault:
                raise Trouble(f"can't restore {options.file}: {fault}. Nothing was changed.") from None
    if environment.text("DTZ_SECRET_KEY") not in ("", header["secret_key"]):
        changes.append(
            "DTZ_SECRET_KEY is not the backup's key, so everyone is logged out. See docs/backup.md."
        )
    print(*changes, f"Restored {options.file}.", sep="\n")
    return 0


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
