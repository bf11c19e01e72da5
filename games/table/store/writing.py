"""The statements of a move, written by hand: building them with the ORM costs more than running them."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any

from django.db import connections
from django.db.models import Field, Model

from games.models import Room
from games.table.refusal import Busy
from games.table.state import Table

_RAISE = "UPDATE games_room SET revision = revision + 1 WHERE id = {} RETURNING revision"
_UNLESS_LOCKED = "(SELECT id FROM games_room WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED)"


def raise_revision(room_id: int, wait: bool) -> int:
    """Also the room's lock, held to the end of the transaction. SQLite has one lock, for every room."""
    connection = connections["default"]
    may_skip = not wait and connection.features.has_select_for_update_skip_locked
    with connection.cursor() as cursor:
        cursor.execute(_RAISE.format(_UNLESS_LOCKED if may_skip else "%s"), [room_id])
        row = cursor.fetchone()
    if row is None:
        raise Busy if Room.objects.filter(pk=room_id).exists() else Room.DoesNotExist
    return int(row[0])


def insert(model: type[Model], **values: Any) -> None:
    _run(*_insertion(model, tuple(values)), values.values())


def insert_many(
    model: type[Model], shared: dict[str, Any], names: tuple[str, ...], rows: Iterable[tuple[int | str, ...]]
) -> None:
    """Each row has the `shared` values, and plain ones of its own for `names`."""
    statement, fields = _insertion(model, (*shared, *names))
    common = _prepared(fields[: len(shared)], shared.values())
    with connections["default"].cursor() as cursor:
        cursor.executemany(statement, [[*common, *row] for row in rows])


def save_changes(before: Table, after: Table) -> None:
    """Stores the fields that a command changed. The room's revision is stored already."""
    originals = {(type(row), row.id): row.__dict__ for row in before.changeable_rows()}
    originals[Room, after.room.id] = {**before.room.__dict__, "revision": after.room.revision}
    for row in after.changeable_rows():
        old = originals.get((type(row), row.id))
        if old is None:
            row.save()
        elif row.__dict__ != old:
            changes = {name: value for name, value in row.__dict__.items() if value != old[name]}
            _run(*_update(row._meta.model, tuple(changes)), [*changes.values(), row.id])


@cache
def _insertion(model: Any, names: tuple[str, ...]) -> tuple[str, list[Field]]:
    fields = [model._meta.get_field(name) for name in names]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return (
        f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})",
        fields,
    )


@cache
def _update(model: Any, names: tuple[str, ...]) -> tuple[str, list[Field]]:
    fields = [model._meta.get_field(name) for name in names]
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", [*fields, model._meta.pk]


def _run(statement: str, fields: list[Field], values: Iterable[Any]) -> None:
    with connections["default"].cursor() as cursor:
        cursor.execute(statement, _prepared(fields, values))


def _prepared(fields: list[Field], values: Iterable[Any]) -> list[Any]:
    connection = connections["default"]
    prepared = []
    for field, value in zip(fields, values, strict=True):
        if type(value) is datetime:
            value = connection.ops.adapt_datetimefield_value(value)
        elif type(value) is not int:
            value = field.get_db_prep_save(value, connection)
        prepared.append(value)
    return prepared
