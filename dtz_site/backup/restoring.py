from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble, database, notebook

from .archive import ALERT_SETTINGS, FORMAT, checked_header, lines_of
from .fitting import PostgresFitter, Rows

_BATCH = 2000
# Nearly all values are of these kinds, and Django's conversion of each would be most of a restore's time.
_STORED_AS_WRITTEN = {
    *("BigAutoField", "ForeignKey", "BooleanField", "CharField", "TextField"),
    *("IntegerField", "PositiveIntegerField", "PositiveSmallIntegerField"),
}
_STOP_FIRST = _("Stop every process first, suspended ones too. Nothing was changed.")


def restorable_header(path: Path) -> dict[str, Any]:
    header = checked_header(path)
    known = MigrationLoader(None).graph.nodes
    if header["format"] != FORMAT or any(tuple(key) not in known for key in header["migrations"]):
        raise Trouble(format_lazy(_("{path} was made by a newer dtz. Upgrade, then restore it."), path=path))
    return header


@contextmanager
def database_to_ourselves() -> Iterator[None]:
    """Every process that serves holds one of these locks, awake or suspended, until it ends."""
    with database.only_process(otherwise=_STOP_FIRST):
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT pg_try_advisory_lock(%s) AND pg_try_advisory_lock(%s)",
                    [database.MIGRATION_LOCK, database.SERVING_LOCK],
                )
                if cursor.fetchone() != (True,):
                    words = _("The site is running on this database. {remedy}")
                    raise Trouble(format_lazy(words, remedy=_STOP_FIRST))
        yield


def restore(path: Path, header: dict[str, Any]) -> list[object]:
    """Builds the tables as they were when the backup was made, fills them, and migrates from there.

    All in one transaction. Returns what had to be changed to fit.
    """
    database.make_private()
    # SQLite can alter tables in a transaction only if its checks were switched off beforehand.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _drop_tables()
        newest = {app: (app, name) for app, name in header["migrations"]}
        apps = MigrationExecutor(connection).migrate(list(newest.values())).apps
        changes = fill_tables(path, apps)
        _migrate_to_the_present()
    return changes


def restore_beside_the_database(path: Path) -> None:
    """Recordings replace those of the same name, and others stay. Alerts that are set up here stay too."""
    folder = settings.DATA_DIR / "voice"
    # They come before the first table.
    for line in takewhile(lambda line: "model" not in line, lines_of(path)):
        match line:
            case {"voice": str(name), "content": str(content)}:
                folder.mkdir(exist_ok=True)
                (folder / Path(name).name).write_bytes(b64decode(content))
            case {"alerts": dict(alerts)}:
                notebook.store({each: alerts.get(each, "") for each in ALERT_SETTINGS if not each.get()})


def fill_tables(path: Path, apps: Any) -> list[object]:
    fitter = PostgresFitter() if connection.vendor == "postgresql" else None
    if fitter:
        fitter.prepare_tables(_batches(path, apps))
    for model, columns, rows in _batches(path, apps):
        _insert(model, columns, fitter.fit(model, columns, rows) if fitter else rows)
    connection.check_constraints()
    with connection.cursor() as cursor:
        models = apps.get_models(include_auto_created=True)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return fitter.changes if fitter else []


def _migrate_to_the_present() -> None:
    def run_deferred_checks(*_progress: object) -> None:
        """PostgreSQL won't alter a table whose rows an earlier migration changed, while their checks wait."""
        if connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, run_deferred_checks)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # Nothing is left to apply, but it makes the newer models' permissions.
    call_command("migrate", verbosity=0)


def _insert(model: Any, columns: list[str], rows: Rows) -> None:
    fields = [model._meta.get_field(column) for column in columns]
    for at, field in enumerate(fields):
        if field.get_internal_type() not in _STORED_AS_WRITTEN:
            stored = _storing(field)
            for row in rows:
                row[at] = stored(row[at])
    table = (
        f"{model._meta.db_table} ({', '.join(connection.ops.quote_name(field.column) for field in fields)})"
    )
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})", rows)


def _storing(field: Any) -> Callable[[Any], Any]:
    # Each use of `connection` looks the thread's own up, which costs more than the conversion.
    own = connections[DEFAULT_DB_ALIAS]
    return lambda value: field.get_db_prep_save(field.to_python(value), own)


def _batches(path: Path, apps: Any) -> Iterator[tuple[Any, list[str], Rows]]:
    section: dict[str, Any] = {}
    rows: Rows = []
    for line in lines_of(path):
        if rows and (isinstance(line, dict) or len(rows) == _BATCH):
            yield apps.get_model(section["model"]), section["columns"], rows
            rows = []
        if isinstance(line, dict):
            section = line
        else:
            rows.append(line)


def _drop_tables() -> None:
    """Only our own: the database may hold other programs' tables too."""
    ours = ("accounts_", "games_", "auth_", "axes_", "django_")
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(ours):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
