"""SQLite checks no length and no range, takes any character, and folds only ASCII's case. PostgreSQL does."""

import re
from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import CharField, IntegerField
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

Rows = list[list[Any]]

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class PostgresFitter:
    """Makes the columns fit the data where it can, and changes the data only where it must."""

    def __init__(self) -> None:
        self.changes: list[object] = []
        self._usernames: set[str] = set()

    def prepare_tables(self, batches: Iterable[tuple[Any, list[str], Rows]]) -> None:
        """Widens columns, before any row is in: a table with unchecked rows can't be altered."""
        wider = {}
        for model, columns, rows in batches:
            for column, values in zip(columns, zip(*rows, strict=True), strict=True):
                field = model._meta.get_field(column)
                if kind := _wider_type(field, [value for value in values if value is not None]):
                    wider[model._meta.db_table, field.column] = kind
        with connection.cursor() as cursor:
            for (table, column), kind in wider.items():
                cursor.execute(f"ALTER TABLE {table} ALTER {connection.ops.quote_name(column)} TYPE {kind}")
            # A migration can leave one immediate for the rest of its transaction.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")

    def fit(self, model: Any, columns: list[str], rows: Rows) -> Rows:
        fitted = [_storable(row) for row in rows]
        if changed := sum(new != old for new, old in zip(fitted, rows, strict=True)):
            words = _("{table}: {count} rows had a character that became U+FFFD.")
            self.changes.append(format_lazy(words, table=model._meta.db_table, count=changed))
        if model._meta.label_lower == "accounts.user":
            self._tell_usernames_apart(fitted, columns.index("username"), columns.index("id"))
        return fitted

    def _tell_usernames_apart(self, rows: Rows, name_at: int, id_at: int) -> None:
        """The older account keeps its name."""
        with connection.cursor() as cursor:
            cursor.execute("SELECT lower(unnest(%s::text[]))", [[row[name_at] for row in rows]])
            for row, (folded,) in zip(rows, cursor.fetchall(), strict=True):
                if folded in self._usernames:
                    old, row[name_at] = row[name_at], f"{row[name_at][:130]}-{row[id_at]}"
                    words = _("{old} now logs in as {new}: only its case set it apart.")
                    self.changes.append(format_lazy(words, old=old, new=row[name_at]))
                self._usernames.add(folded)


def _wider_type(field: Any, values: list[Any]) -> str:
    if isinstance(field, CharField) and field.max_length:
        return "varchar" if any(len(value) > field.max_length for value in values) else ""
    if isinstance(field, IntegerField):
        _lowest, highest = connection.ops.integer_field_range(field.get_internal_type())
        return "bigint" if any(abs(value) > highest for value in values) else ""
    return ""


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    return [_storable(each) for each in value] if isinstance(value, list) else value
