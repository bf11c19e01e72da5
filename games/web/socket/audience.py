"""This process's sockets, room by room. One channel hears of changes for all of them."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from contextvars import Context
from typing import TYPE_CHECKING, Any

from channels.layers import get_channel_layer
from django.db import Error as DatabaseFault
from redis import RedisError

from games.table import Table
from games.table.store import echoes, loading, notify

from .batches import Batches, each

if TYPE_CHECKING:
    from .consumer import RoomConsumer

logger = logging.getLogger(__name__)

_rooms: dict[int, list["RoomConsumer"]] = {}

_channel = ""
_opening = asyncio.Lock()
_tasks: set[asyncio.Task[None]] = set()


def consumers() -> list["RoomConsumer"]:
    return [consumer for present in list(_rooms.values()) for consumer in present if consumer.is_open]


async def join(consumer: "RoomConsumer") -> None:
    """Raises RedisError or OSError, after which the consumer must still `leave`."""
    global _channel
    layer: Any = get_channel_layer()
    # A new list each time, so that one that is being pushed to never changes.
    _rooms[consumer.room_id] = [*_rooms.get(consumer.room_id, ()), consumer]
    async with asyncio.timeout(notify.LAYER_SECONDS):
        async with _opening:
            if not _channel:
                _channel = await layer.new_channel()
                _start(_listen(layer))
        for group in (notify.ACCESS_GROUP, notify.room_group(consumer.room_id)):
            await layer.group_add(group, _channel)


async def leave(consumer: "RoomConsumer") -> None:
    if others := [other for other in _rooms.pop(consumer.room_id, ()) if other is not consumer]:
        _rooms[consumer.room_id] = others
        return
    layer: Any = get_channel_layer()
    with suppress(RedisError, OSError):
        async with asyncio.timeout(notify.LAYER_SECONDS):
            await layer.group_discard(notify.room_group(consumer.room_id), _channel)


async def current_table(room_id: int) -> Table:
    return await _checks.submit(room_id)


async def table_at_least(room_id: int, revision: int = 0) -> Table:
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


def _start(work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.get_running_loop().create_task(work, context=Context())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)


async def _listen(layer: Any) -> None:
    """Never waits for the database itself, so that no room holds up another."""
    while True:
        try:
            message = await layer.receive(_channel)
            if message["type"] == "room.changed":
                await _pass_on(message["room"], message["revision"], message["echo"])
            else:
                _recheck(message["user"])
        except Exception:
            logger.exception("Could not pass a change on; the heartbeat will")


def _recheck(user_id: int) -> None:
    for consumer in consumers():
        if consumer.user_id == user_id:
            _start(consumer.recheck_access())


async def _pass_on(room_id: int, revision: int, echo: list[Any] | None) -> None:
    if echo:
        echoes.hear(room_id, revision, echo)
    table = loading.remembered(room_id)
    if table and table.room.revision >= revision:
        await _show(table)
    else:
        _start(_load_and_show(room_id, revision))


async def _load_and_show(room_id: int, revision: int) -> None:
    # The heartbeat makes up for it once the database is back.
    with suppress(DatabaseFault):
        await _show(await table_at_least(room_id, revision))


async def _show(table: Table) -> None:
    for consumer in _rooms.get(table.room.pk, ()):
        # Whoever waits for a reply gets the change in the same frame.
        if not consumer.is_busy and consumer.feed.is_behind(table.room.revision):
            await consumer.push(table)
