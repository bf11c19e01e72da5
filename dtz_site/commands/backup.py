"""`dtz backup FILE`."""

import argparse
from pathlib import Path

import django
from django.conf import settings

from dtz_site import startup
from dtz_site.backup.writing import write_backup
from dtz_site.cli import Trouble


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz backup", description="Copy everything into one file, while the site runs."
    )
    parser.add_argument("file", type=Path)
    path = parser.parse_args(argv).file
    django.setup()
    if path.resolve().parent == settings.DATA_DIR and path.name.startswith(("dtz.sqlite3", "secret_key")):
        raise Trouble(f"{path} is the site's own data. Choose another name.")
    try:
        with startup.reaching_the_database():
            rows = write_backup(path)
    except OSError as error:
        raise Trouble(f"can't write {path}: {error.strerror}") from None
    print(f"Wrote {rows} rows to {path}. It holds the secret key and every hand: keep it private.")
    return 0
