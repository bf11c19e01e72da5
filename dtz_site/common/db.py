"""A user's rows, and writing beside live tables without holding them up or being undone by them."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar

from django.db import IntegrityError, OperationalError, models, transaction
from django.db.models import QuerySet

Row = TypeVar("Row", bound=models.Model)


class OfUsers(models.QuerySet[Row]):
    """For rows with a `user`."""

    def of(self, user_id: int | None) -> Self:
        """A visitor has no id and no rows. A plain filter would give them those of deleted people."""
        return self.filter(user=user_id) if user_id else self.none()

    def but_for(self, user_id: int | None) -> Self:
        return self.exclude(user=user_id) if user_id else self.all()


Item = TypeVar("Item")

# SQLite has no queue for its write lock: whoever waits looks again after ever longer sleeps, of up to 100 ms.
_PAUSE_SECONDS = 0.03
_DEADLOCK = "40P01"
_TRIES = 3


def unhurried(items: Iterable[Item]) -> Iterator[Item]:
    """For a loop with a transaction in each turn. It rests longer than it works, so moves get in between."""
    rest = 0.0
    for item in items:
        time.sleep(rest)
        began = time.monotonic()
        yield item
        rest = max(_PAUSE_SECONDS, min(1, 2 * (time.monotonic() - began)))


def delete_unhurried(rows: QuerySet[Any], at_a_time: int) -> None:
    ids = list(rows.values_list("pk", flat=True))
    for start in unhurried(range(0, len(ids), at_a_time)):
        rows.filter(pk__in=ids[start : start + at_a_time]).delete()


def atomically(work: Callable[[], Item]) -> Item:
    """In a transaction, and again if it lost a race: a deadlock, or a new row pointing at one it deletes."""
    for _try in range(_TRIES - 1):
        try:
            return transaction.atomic(work)()
        except IntegrityError:
            continue
        except OperationalError as fault:
            if getattr(fault.__cause__, "sqlstate", None) != _DEADLOCK:
                raise
    return transaction.atomic(work)()
