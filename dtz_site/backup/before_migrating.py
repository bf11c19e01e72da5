from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from dtz_site import schema, sqlite_files
from dtz_site.cli import Trouble

from . import shelf


def protect_the_data(plan: Sequence[Any], **_: Any) -> None:
    """Hears `pre_migrate`, which every start and every `dtz migrate` sends, even with nothing to apply."""
    schema.refuse_newer()
    sqlite_files.make_private()
    applied = len(MigrationRecorder(connection).applied_migrations())
    # Only a restore migrates inside a transaction, and what it migrates has just come from a backup.
    if not plan or not applied or connection.in_atomic_block:
        return
    # A start that fails again and again writes one name, and leaves the backups of other states alone.
    path = shelf.folder() / f"before-migration-{timezone.localdate()}-{applied}.dtz"
    try:
        shelf.add(path)
    except Trouble as trouble:
        raise Trouble(f"the database was not migrated, because its backup failed: {trouble}") from None
