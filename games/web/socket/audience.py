"""This process's sockets, room by room. One channel hears of changes for all of them."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from contextvars import Context
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.db import Error as DatabaseFault
from redis import RedisError

from accounts.phones import logged_in_ids
from games.table import Table
from games.table.store import echoes, loading, notify

from . import tables
from .connection import TRY_AGAIN, Connection

logger = logging.getLogger(__name__)

_rooms: dict[int, list[Connection]] = {}

_channel = ""
_opening = asyncio.Lock()
_tasks: set[asyncio.Task[None]] = set()


def connections() -> list[Connection]:
    return [connection for present in list(_rooms.values()) for connection in present if connection.is_open]


def match_count() -> int:
    """Of the rooms here that are playing, or have played and may again."""
    return sum(bool(table and table.match) for table in map(loading.remembered, _rooms))


async def join(connection: Connection) -> None:
    """Raises RedisError or OSError, after which the connection must still `leave`."""
    global _channel
    layer: Any = get_channel_layer()
    # A new list each time, so that one that is being pushed to never changes.
    _rooms[connection.room_id] = [*_rooms.get(connection.room_id, ()), connection]
    async with asyncio.timeout(notify.LAYER_SECONDS):
        async with _opening:
            if not _channel:
                _channel = await layer.new_channel()
                _start(_listen(layer))
        for group in (notify.ACCESS_GROUP, notify.room_group(connection.room_id)):
            await layer.group_add(group, _channel)


async def leave(connection: Connection) -> None:
    if others := [other for other in _rooms.pop(connection.room_id, ()) if other is not connection]:
        _rooms[connection.room_id] = others
        return
    layer: Any = get_channel_layer()
    with suppress(RedisError, OSError):
        async with asyncio.timeout(notify.LAYER_SECONDS):
            await layer.group_discard(notify.room_group(connection.room_id), _channel)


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
                _start(_recheck(message["user"]))
        except Exception:
            logger.exception("Could not pass a change on; the heartbeat will")


async def _recheck(user_id: int) -> None:
    if theirs := [connection for connection in connections() if connection.user_id == user_id]:
        try:
            user_ids = await database_sync_to_async(logged_in_ids)([each.session_key for each in theirs])
        except DatabaseFault:
            for connection in theirs:
                await connection.end(TRY_AGAIN)
        else:
            for connection in theirs:
                await connection.end_unless_logged_in(user_ids)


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
        await _show(await tables.at_least(room_id, revision))


async def _show(table: Table) -> None:
    for connection in _rooms.get(table.room.pk, ()):
        # Whoever waits for a reply gets the change in the same frame.
        if not connection.awaits_reply and connection.feed.is_behind(table.room.revision):
            await connection.push(table)
