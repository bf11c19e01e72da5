"""Database work for sockets. Whatever arrives while the thread is busy goes to it together, in one hop."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections, connection

Item = TypeVar("Item")
Answer = TypeVar("Answer")

DATABASE_DOWN = (OperationalError, InterfaceError)
# SQLite's work is all CPU, and two threads that pass the interpreter's lock back and forth need a fifth more
# of it than one after the other. So the loop stands by for this long, and goes on if the database is slow.
_STAND_BY_SECONDS = 0.025 if connection.vendor == "sqlite" else 0
# On a busy server this gathers several items, each then far cheaper than alone. A quiet one does not wait.
_SPACING_SECONDS = 0.02


class Batches(Generic[Item, Answer]):
    """`work` runs on a thread of its own, and gives an answer or an exception for each item, in order."""

    def __init__(self, work: Callable[[list[Item]], Sequence[Answer | Exception]], most: int) -> None:
        self._work, self._most = work, most
        self._waiting: list[tuple[Item, asyncio.Future[Answer]]] = []
        self._running: list[asyncio.Future[Answer]] = []
        self._began_at = 0.0
        self._thread = ThreadPoolExecutor(1, work.__name__)

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def submit(self, item: Item) -> asyncio.Future[Answer]:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        if not (self._waiting or self._running):
            self._schedule()
        self._waiting.append((item, answer))
        return answer

    def _schedule(self) -> None:
        is_full = len(self._waiting) >= self._most
        wait = 0 if is_full else self._began_at + _SPACING_SECONDS - time.monotonic()
        asyncio.get_running_loop().call_later(wait, self._hand_over)

    def _hand_over(self) -> None:
        self._began_at = time.monotonic()
        batch, self._waiting = self._waiting[: self._most], self._waiting[self._most :]
        self._running = [answer for _item, answer in batch]
        job = self._thread.submit(self._run, [item for item, _answer in batch])
        with suppress(TimeoutError):
            job.result(_STAND_BY_SECONDS)
        if job.done():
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
