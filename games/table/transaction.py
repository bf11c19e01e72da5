"""The one way to change a room."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.conf import settings
from django.db import transaction

from . import upkeep
from .state import Table
from .store import echoes, loading, notify, writing


@contextmanager
def changing(room_id: int, wait: bool = True) -> Iterator[Table]:
    """Locks the room and lends its table. What the block changes is stored, and only then announced.

    An exception, `Refused` included, leaves everything as it was. A thread that serves many rooms must not
    `wait` for one of them: it gets `Busy` instead.
    """
    with transaction.atomic():
        revision = writing.raise_revision(room_id, wait)
        known = loading.remembered(room_id)
        before = known if known and known.room.revision == revision - 1 else loading.read(room_id)
        table = before.copy()
        table.room.revision = revision
        yield table
        upkeep.follow_up(table)
        writing.save_changes(before, table)
        transaction.on_commit(partial(_publish, before, table))


def _publish(before: Table, table: Table) -> None:
    loading.remember(table)
    echo = echoes.echo_of(before, table) if settings.REDIS_URL else None
    notify.room_changed(table.room.pk, table.room.revision, echo)
    if table.match and table.match.due_at and table.match.due_at <= table.now:
        notify.work_is_due.set()
