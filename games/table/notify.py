"""Telling sockets that something changed. Messages carry no cards; the heartbeat heals a lost one."""

import asyncio
import logging
import threading
from functools import cache
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)

_web_loop: asyncio.AbstractEventLoop | None = None


def room_group(room_id: int) -> str:
    return f"room-{room_id}"


def user_group(user_id: int) -> str:
    return f"user-{user_id}"


def room_changed(room_id: int, revision: int) -> None:
    _send(room_group(room_id), {"type": "room.changed", "revision": revision})


def access_changed(user_id: int) -> None:
    """Makes each of the user's sockets check that it is still logged in."""
    _send(user_group(user_id), {"type": "access.changed"})


def deliver_on(loop: asyncio.AbstractEventLoop) -> None:
    """The in-process channel layer is only safe on the loop that its consumers run on."""
    global _web_loop
    _web_loop = loop


def _send(group: str, message: dict[str, Any]) -> None:
    loop = _web_loop if _web_loop and _web_loop.is_running() else _own_loop()
    asyncio.run_coroutine_threadsafe(_deliver(group, message), loop)


async def _deliver(group: str, message: dict[str, Any]) -> None:
    try:
        layer: Any = get_channel_layer()
        await layer.group_send(group, message)
    except Exception as error:
        logger.warning("Could not notify %s: %s", group, error)


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    """For workers. The Redis layer keeps a connection for each loop, so one loop serves every send."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="notify", daemon=True).start()
    return loop
