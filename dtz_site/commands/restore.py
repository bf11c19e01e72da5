"""`dtz restore FILE`."""

import argparse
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

    header = restoring.checked_header(options.file)
    with startup.reaching_the_database():
        if restoring.holds_data() and not options.force:
            raise Trouble(
                "the database already holds data. Nothing was changed; --force erases it and restores."
            )
        if restoring.site_is_running():
            raise Trouble("the site is running on this database. Stop every process first.")
        restoring.restore(options.file, header)
    # Log-ins and recovery links are signed with the key, and they are all that a guest has.
    if not environment.text("DTZ_SECRET_KEY"):
        settings.SECRET_KEY_FILE.write_text(header["secret_key"])
    elif header["secret_key"] != settings.SECRET_KEY:
        print("DTZ_SECRET_KEY is not the backup's key, so everyone is logged out. See docs/backup.md.")
    print(f"Restored {options.file}.")
    return 0
