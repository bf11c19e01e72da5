"""The newest revision that this process has seen of each table, and bringing it up to date."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from django.db import OperationalError, transaction

from games.models import Room
from games.table.state import Table

from .reading import read_tables

_TABLES_KEPT = 3000
_MOST_READS = 50

_tables: OrderedDict[int, Table] = OrderedDict()
_lock = threading.Lock()


def remembered(room_id: int) -> Table | None:
    """Possibly behind the database. Costs no query."""
    return _tables.get(room_id)


def remember(table: Table) -> None:
    room = table.room
    with _lock:
        known = _tables.get(room.pk)
        # One that is set aside is read afresh each time, since someone may mend its rows.
        if room.status == Room.Status.CLOSED or table.is_aside:
            _tables.pop(room.pk, None)
        elif known is None or known.room.revision < room.revision:
            _tables[room.pk] = table
            _tables.move_to_end(room.pk)
        if len(_tables) > _TABLES_KEPT:
            _tables.popitem(last=False)


def forget(room_id: int) -> None:
    with _lock:
        _tables.pop(room_id, None)


def current(room_id: int) -> Table:
    """The table as last committed, without taking its lock."""
    return _only(current_of([room_id]))


def current_of(room_ids: Iterable[int]) -> dict[int, Table]:
    return at_least(_revisions(set(room_ids)))


def at_least(revisions: Mapping[int, int]) -> dict[int, Table]:
    """Each room's table, at that revision or a later one. Those that are remembered cost no query."""
    tables = {
        room_id: table
        for room_id, revision in revisions.items()
        if (table := remembered(room_id)) and table.room.revision >= revision
    }
    wanted = revisions.keys() - tables.keys()
    for _try in range(_MOST_READS):
        if not wanted:
            break
        fresh = read_tables(wanted, _tables)
        # Reading takes several queries; a revision that held still throughout shows that they agree.
        latest = _revisions(fresh.keys())
        wanted = {room_id for room_id in latest if fresh[room_id].room.revision != latest[room_id]}
        for room_id in latest.keys() - wanted:
            tables[room_id] = fresh[room_id]
            transaction.on_commit(partial(remember, fresh[room_id]))
    if wanted:
        raise OperationalError(f"rooms {sorted(wanted)} change faster than they can be read")
    return tables


def read(room_id: int) -> Table:
    """For whoever holds the room's lock."""
    return _only(read_tables([room_id], _tables))


def _revisions(room_ids: Collection[int]) -> dict[int, int]:
    return dict(Room.objects.filter(pk__in=room_ids).values_list("pk", "revision"))


def _only(tables: dict[int, Table]) -> Table:
    if not tables:
        raise Room.DoesNotExist
    return tables.popitem()[1]
