"""Database work for sockets. Whatever arrives while the thread is busy goes to it together, in one hop."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import Context
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections, connection

Item = TypeVar("Item")
Answer = TypeVar("Answer")

DATABASE_DOWN = (OperationalError, InterfaceError)
# SQLite's work is all CPU. The loop stands by for this long, which saves an eighth of a move's CPU against
# passing the interpreter back and forth.
_STAND_BY_SECONDS = 0.025 if connection.vendor == "sqlite" else 0
# A busy process gathers items for this long, so that they share one commit. A quiet one does not wait.
_GATHER_SECONDS = 0.02
_BUSY_ITEMS, _BUSY_SECONDS = 16, 0.12


class Batches(Generic[Item, Answer]):
    """`work` runs on a thread of its own, and gives an answer or an exception for each item, in order."""

    def __init__(self, work: Callable[[list[Item]], Sequence[Answer | Exception]], most: int) -> None:
        self._work, self._most = work, most
        self._waiting: list[tuple[Item, asyncio.Future[Answer]]] = []
        self._running: list[asyncio.Future[Answer]] = []
        self._began_at = 0.0
        self._arrivals = deque([-math.inf], maxlen=_BUSY_ITEMS)
        self._thread = ThreadPoolExecutor(1, work.__name__)

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def submit(self, item: Item) -> asyncio.Future[Answer]:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._arrivals.append(time.monotonic())
        if not (self._waiting or self._running):
            self._schedule()
        self._waiting.append((item, answer))
        return answer

    def _schedule(self) -> None:
        now = time.monotonic()
        gathers = now - self._arrivals[0] < _BUSY_SECONDS and len(self._waiting) < self._most
        delay = self._began_at + _GATHER_SECONDS - now if gathers else 0
        asyncio.get_running_loop().call_later(delay, self._hand_over)

    def _hand_over(self) -> None:
        self._began_at = time.monotonic()
        batch, self._waiting = self._waiting[: self._most], self._waiting[self._most :]
        self._running = [answer for _item, answer in batch]
        job = self._thread.submit(self._run, [item for item, _answer in batch])
        if wait([job], _STAND_BY_SECONDS).done:
            self._finish(job)
        else:
            loop = asyncio.get_running_loop()
            job.add_done_callback(lambda job: loop.call_soon_threadsafe(self._finish, job, context=Context()))

    def _run(self, items: list[Item]) -> Sequence[Answer | Exception]:
        try:
            try:
                return self._work(items)
            finally:
                close_old_connections()
        except Exception as fault:
            return [fault] * len(items)

    def _finish(self, job: Future[Sequence[Answer | Exception]]) -> None:
        outcomes = job.result()
        ended = list(zip(self._running, outcomes, strict=True))
        self._running = []
        if isinstance(outcomes[-1], DATABASE_DOWN):
            # Each further batch would wait for the database in its turn, long after its pages had given up.
            ended += [(answer, outcomes[-1]) for _item, answer in self._waiting]
            self._waiting = []
        for answer, outcome in ended:
            if answer.cancelled():
                continue
            if isinstance(outcome, Exception):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)
        if self._waiting:
            self._schedule()


def each(work: Callable[[Item], Answer], items: list[Item]) -> list[Answer | Exception]:
    """One item's failure is its own, unless it is the database that failed."""
    outcomes: list[Answer | Exception] = []
    for item in items:
        try:
            outcomes.append(work(item))
        except DATABASE_DOWN:
            raise
        except Exception as fault:
            outcomes.append(fault)
    return outcomes
