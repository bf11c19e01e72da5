"""Requests that pages repeat by themselves give way to the tables."""

import asyncio
import re
from typing import Any

from games.web.socket.admission import admissions

_REPEATED = re.compile(r"/rooms/|/r/\d+/poll/|/c/\w+/live/")
# Each is a thread, and every thread that runs takes the interpreter from the tables.
_MOST_RUNNING = 2
_MOST_WAITING = 50
_NOTHING_FOR_NOW = 204


class SheddingPolls:
    """Answers with no content when too many wait, or many sockets do. A page keeps what it shows."""

    def __init__(self, application: Any) -> None:
        self.application = application
        self._turns = asyncio.Semaphore(_MOST_RUNNING)
        self._waiting = 0

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if not _REPEATED.fullmatch(scope["path"]):
            await self.application(scope, receive, send)
        elif self._waiting + admissions.backlog >= _MOST_WAITING:
            headers = [(b"Cache-Control", b"no-store")]
            await send({"type": "http.response.start", "status": _NOTHING_FOR_NOW, "headers": headers})
            await send({"type": "http.response.body"})
        else:
            self._waiting += 1
            try:
                async with self._turns:
                    await self.application(scope, receive, send)
            finally:
                self._waiting -= 1
