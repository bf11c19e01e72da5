"""Telling web processes, and the sweeper, that something changed. Each also looks for itself now and then."""

import asyncio
import logging
import threading
from contextvars import Context
from functools import cache
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)

ACCESS_GROUP = "access"
PROGRAMS_GROUP = "programs"
# The Redis layer has no timeout of its own.
LAYER_SECONDS = 2

# Set to make this process's sweeper look at once.
work_is_due = threading.Event()

_web_loop: asyncio.AbstractEventLoop | None = None
_deliveries: set[asyncio.Task[None]] = set()


def room_group(room_id: int) -> str:
    return f"room-{room_id}"


def room_changed(room_id: int, revision: int, echo: list[Any] | None = None) -> None:
    _send(room_group(room_id), {"type": "room.changed", "room": room_id, "revision": revision, "echo": echo})


def access_changed(user_id: int) -> None:
    """Makes each of the user's sockets check that it is still logged in."""
    _send(ACCESS_GROUP, {"type": "access.changed", "user": user_id})


def program_concerned(user_id: int | None) -> None:
    """Ends the wait of the user's requests to the API; with None, of everyone's."""
    _send(PROGRAMS_GROUP, {"type": "program.concerned", "user": user_id})


def deliver_on(loop: asyncio.AbstractEventLoop) -> None:
    """The in-process channel layer is only safe on the loop that its consumers run on."""
    global _web_loop
    _web_loop = loop


def try_the_layer() -> None:
    """Sends to a group that nobody is in, waits, and raises whatever went wrong."""
    asyncio.run_coroutine_threadsafe(_publish("nobody", {"type": "trial"}), _loop()).result()


def _loop() -> asyncio.AbstractEventLoop:
    return _web_loop if _web_loop and _web_loop.is_running() else _own_loop()


def _send(group: str, message: dict[str, Any]) -> None:
    _loop().call_soon_threadsafe(_start_delivery, group, message, context=Context())


def _start_delivery(group: str, message: dict[str, Any]) -> None:
    task = asyncio.create_task(_deliver(group, message))
    _deliveries.add(task)
    task.add_done_callback(_deliveries.discard)


async def _deliver(group: str, message: dict[str, Any]) -> None:
    try:
        await _publish(group, message)
    except Exception as error:
        logger.warning("Could not tell the web processes of a change: %r", error)


async def _publish(group: str, message: dict[str, Any]) -> None:
    layer: Any = get_channel_layer()
    async with asyncio.timeout(LAYER_SECONDS):
        await layer.group_send(group, message)


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    """For workers. The Redis layer keeps a connection for each loop, so one loop serves every send."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="notify", daemon=True).start()
    return loop
