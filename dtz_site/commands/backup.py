"""`dtz backup FILE`."""

import argparse
from pathlib import Path

import django
from django.conf import settings

from dtz_site import startup
from dtz_site.backup import nightly, shelf
from dtz_site.backup.writing import write_backup
from dtz_site.cli import Trouble


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz backup", description="Copy everything into one file, while the site runs."
    )
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("file", type=Path, nargs="?")
    target.add_argument("--nightly", action="store_true", help="make last night's backup, if it is missing")
    options = parser.parse_args(argv)
    django.setup()
    with startup.reaching_the_database():
        if options.nightly:
            nightly.back_up_tonight()
            print(f"The newest backup is {shelf.newest()}")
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
