"""Rows of running sums, kept so that no page has to add up a whole history."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any


class Sums(defaultdict[tuple[Any, ...], Counter[str]]):
    """What to add to the columns of a model's rows, each named by its values of `key`. It may be negative."""

    def __init__(self, model: Any, *key: str) -> None:
        super().__init__(Counter)
        self.model, self.key = model, key

    def add_stored(self, rows: Any, columns: Sequence[str], renamed: dict[str, int]) -> None:
        """Those rows, as if they had these values in their key."""
        for row in rows.values(*self.key, *columns):
            self[tuple((row | renamed)[each] for each in self.key)].update(
                {each: row[each] for each in columns}
            )

    def store(self) -> None:
        """In a few statements, however many rows there are. A row that is left with no `matches` goes."""
        if not self:
            return
        rows, key, name_of = self.model.objects, self.key, attrgetter(*self.key)
        # In one order everywhere, so that two settlements can't each hold a row that the other needs.
        rows.bulk_create(
            (self.model(**dict(zip(key, values, strict=True))) for values in sorted(self)),
            ignore_conflicts=True,
        )
        among = {f"{column}__in": {values[at] for values in self} for at, column in enumerate(key)}
        changed = [
            row for row in rows.filter(**among).select_for_update().order_by(*key) if name_of(row) in self
        ]
        for row in changed:
            for column, more in self[name_of(row)].items():
                setattr(row, column, getattr(row, column) + more)
        columns = sorted({column for counts in self.values() for column in counts})
        rows.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=columns)
        rows.filter(pk__in=[row.pk for row in changed if not row.matches]).delete()
