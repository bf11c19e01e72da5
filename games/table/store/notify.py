"""Telling web processes, and the sweeper, that something changed. Each also looks for itself now and then."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextvars import Context
from functools import cache
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)
Message = dict[str, Any]
_GROUP = "changes"
# The Redis layer has no timeout of its own.
_LAYER_SECONDS = 2

# Set to make this process's sweeper look at once.
work_is_due = threading.Event()
_hub: tuple[asyncio.AbstractEventLoop, Callable[[Message], None]] | None = None


def room_changed(room_id: int, revision: int, echo: list[Any] | None = None) -> None:
    _send({"type": "room.changed", "room": room_id, "revision": revision, "echo": echo})


def users_concerned(user_ids: list[int] | None) -> None:
    """Has their sockets and waiting requests judged anew; with None, everyone's."""
    _send({"type": "users.concerned", "users": user_ids})


def deliver_on(loop: asyncio.AbstractEventLoop, hear: Callable[[Message], None]) -> None:
    """For a web process, which hears its own changes without Redis."""
    global _hub
    _hub = loop, hear


async def listen() -> None:
    """To what other processes send, until that fails."""
    assert _hub is not None
    layer: Any = get_channel_layer()
    async with asyncio.timeout(_LAYER_SECONDS):
        channel = await layer.new_channel()
        await layer.group_add(_GROUP, channel)
    while True:
        _hub[1](await layer.receive(channel))


def try_the_layer() -> None:
    """Sends to a group that nobody is in, waits, and raises whatever went wrong."""
    asyncio.run_coroutine_threadsafe(_publish("nobody", {"type": "trial"}), _loop()).result()


def _send(message: Message) -> None:
    if _hub and _hub[0].is_running():
        _hub[0].call_soon_threadsafe(_hub[1], message, context=Context())
    if settings.REDIS_URL:
        Context().run(asyncio.run_coroutine_threadsafe, _deliver(message), _loop())


async def _deliver(message: Message) -> None:
    try:
        await _publish(_GROUP, message)
    except Exception as error:
        logger.warning("Could not tell the web processes of a change: %r", error)


async def _publish(group: str, message: Message) -> None:
    layer: Any = get_channel_layer()
    async with asyncio.timeout(_LAYER_SECONDS):
        await layer.group_send(group, message)


def _loop() -> asyncio.AbstractEventLoop:
    return _hub[0] if _hub and _hub[0].is_running() else _own_loop()


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    """For workers. The Redis layer keeps a connection for each loop, so one loop serves every send."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="notify", daemon=True).start()
    return loop
