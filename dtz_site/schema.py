"""How the database's tables compare with what this dtz expects."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from .cli import Trouble
from .version import VERSION


def is_newer() -> bool:
    loader = MigrationLoader(connection)
    return any(key not in loader.graph.nodes for key in loader.applied_migrations)


def refuse_newer() -> None:
    if is_newer():
        raise Trouble(
            f"the database was last used by a newer dtz than this one ({VERSION}). Nothing was changed. "
            "Install that version again, or `dtz restore --force` a backup from before the upgrade."
        )


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))
