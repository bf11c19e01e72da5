"""The threads on which a web process uses the database. Its event loop never does.

There are few, since each thread that runs takes the interpreter from the tables.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections, connection
from django.http import HttpRequest

Answer = TypeVar("Answer")
View = TypeVar("View")
_PATIENCE_SECONDS = 20
_OUTAGE = (OperationalError, InterfaceError)


class Overloaded(Exception):
    """The work was not begun."""


class Lane:
    def __init__(self, name: str, threads: int, stand_by_seconds: float = 0) -> None:
        self._threads, self._stand_by_seconds = ThreadPoolExecutor(threads, name), stand_by_seconds
        self.jobs = 0
        self._outage_at = -math.inf

    async def run(self, work: Callable[..., Answer], *arguments: Any, most_ahead: float = math.inf) -> Answer:
        """Whoever will ask again by themselves says how long a queue is worth joining."""
        if self.jobs > most_ahead:
            raise Overloaded
        job = self._threads.submit(Context().run, self._run, time.monotonic(), work, *arguments)
        if self._stand_by_seconds and not self.jobs and wait([job], self._stand_by_seconds).done:
            return job.result()
        self.jobs += 1
        try:
            return await asyncio.wrap_future(job)
        finally:
            self.jobs -= 1

    def _run(self, asked_at: float, work: Callable[..., Answer], *arguments: Any) -> Answer:
        # Or each would wait for a dead database in its turn, long after its page had given up.
        if asked_at < max(self._outage_at, time.monotonic() - _PATIENCE_SECONDS):
            raise Overloaded
        try:
            return work(*arguments)
        except Exception as fault:
            if isinstance(fault, _OUTAGE) or isinstance(fault.__cause__, _OUTAGE):
                self._outage_at = time.monotonic()
            raise
        finally:
            close_old_connections()


# SQLite has one lock, and its work is all CPU: the loop does best to stand by while a command is stored.
COMMANDS = Lane("commands", 1, 0.025) if connection.vendor == "sqlite" else Lane("commands", 4)
# One thread, so that when all of a table's pages come back at once it is read only once.
SOCKETS = Lane("sockets", 1)
# What a table or a monitor waits for never queues behind a page that hashes a password.
TAPS = Lane("taps", 4)
PAGES = Lane("pages", 6)
# One at a time, since a photo can take hundreds of megabytes while it is read.
PHOTOS = Lane("photos", 1)
# One at a time, as its one child process is.
JUDGE = Lane("judge", 1)
# A socket that is turned away costs more than a poll, and ends its page's polling once it is in.
MOST_AHEAD_OF_A_POLL, MOST_AHEAD_OF_A_SOCKET = 25, 150


def served_by(lane: Lane, most_ahead: float = math.inf) -> Callable[[View], View]:
    """A view that is not marked is served by `PAGES`. Past `most_ahead`, the answer has no content."""

    def mark(view: View) -> View:
        vars(view)["lane"] = lane, most_ahead
        return view

    return mark


@dataclass
class Stay:
    """A request's time in this process, over all its runs."""

    arrived_at: float = field(default_factory=time.monotonic)
    is_repeat: bool = False
    waits_for: Callable[[], Awaitable[bool]] | None = None
    """Says whether the request may have another answer by now."""


def stay_of(request: HttpRequest) -> Stay:
    stay: Stay = vars(request).setdefault("stay", Stay())
    return stay
