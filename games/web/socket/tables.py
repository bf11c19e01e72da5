"""Tables for the event loop, which must never wait for the database."""

from games.table import Table
from games.table.store import loading

from .batches import Batches, each


async def current(room_id: int) -> Table:
    return await _checks.submit(room_id)


async def at_least(room_id: int, revision: int = 0) -> Table:
    table = loading.remembered(room_id)
    return table if table and table.room.revision >= revision else await _loads.submit((room_id, revision))


def load_tables(wanted: list[tuple[int, int]]) -> list[Table | Exception]:
    # Sorted, so that a room that is wanted twice is loaded at the later revision.
    tables = loading.at_least(dict(sorted(wanted)))
    return each(tables.__getitem__, [room_id for room_id, _revision in wanted])


def check_tables(room_ids: list[int]) -> list[Table | Exception]:
    return each(loading.current_of(room_ids).__getitem__, room_ids)


_loads = Batches(load_tables, most=16)
_checks = Batches(check_tables, most=100)
