"""What pages do by themselves, with the waits that static/js/table/connection.js and the lobby use."""

import asyncio
import random
import time
from contextlib import suppress
from functools import partial

from .players import Table
from .wire import Wire

BUSY = 204
_CONNECT_SECONDS, _REQUEST_SECONDS, _LOBBY_SECONDS = 5, 6, 3


async def get(port: int, path: str, cookie: str) -> int:
    """The status, or 0 if there was none in time."""
    request = (
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nCookie: {cookie}\r\n"
        "Accept-Encoding: gzip\r\nConnection: close\r\n\r\n"
    )
    with suppress(OSError, ValueError):
        async with asyncio.timeout(_REQUEST_SECONDS):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            try:
                writer.write(request.encode())
                return int((await reader.read())[9:12])
            finally:
                writer.close()
    return 0


async def reconnect(table: Table, seat: int) -> None:
    """Returns when the socket is open. Until then it also polls."""
    polling, failures = asyncio.create_task(_poll(*table.addresses[seat])), 0
    while True:
        with suppress(OSError):
            async with asyncio.timeout(_CONNECT_SECONDS):
                table.wires[seat] = await Wire.open(*table.addresses[seat], partial(table.hear, seat))
            polling.cancel()
            return
        await asyncio.sleep(min(15, 0.5 * 2**failures) * (0.5 + random.random()))
        failures += 1


async def _poll(port: int, socket_path: str, cookie: str) -> None:
    await asyncio.sleep(random.random())
    while True:
        status = await get(port, socket_path.split("socket/")[0] + "poll/", cookie)
        await asyncio.sleep(3 + 3 * random.random() if status == BUSY else 1)


async def watch_lobby(port: int, cookie: str, answers: list[tuple[int, float]]) -> None:
    """Notes each answer's status and seconds."""
    await asyncio.sleep(random.random() * _LOBBY_SECONDS)
    while True:
        started = time.monotonic()
        answers.append(
            (await get(port, "/rooms/?language=zh-hans&mode=&players=", cookie), time.monotonic() - started)
        )
        await asyncio.sleep(started + _LOBBY_SECONDS - time.monotonic())
