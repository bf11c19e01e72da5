"""Database work for sockets. Whatever arrives while the thread is busy goes to it together, in one hop."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from contextvars import Context
from queue import SimpleQueue
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections

Item = TypeVar("Item")
Answer = TypeVar("Answer")

DATABASE_DOWN = (OperationalError, InterfaceError)


class Batches(Generic[Item, Answer]):
    """`work` runs on a thread of its own, and gives an answer or an exception for each item, in order."""

    def __init__(self, work: Callable[[list[Item]], Sequence[Answer | Exception]], most: int) -> None:
        self._work, self._most = work, most
        self._waiting: list[tuple[Item, asyncio.Future[Answer]]] = []
        self._running: list[asyncio.Future[Answer]] = []
        self._inbox: SimpleQueue[tuple[asyncio.AbstractEventLoop, list[Item]]] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name=work.__name__, daemon=True)

    def submit(self, item: Item) -> asyncio.Future[Answer]:
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Answer] = loop.create_future()
        if not (self._waiting or self._running):
            # After the other sockets that are readable just now.
            loop.call_soon(self._hand_over)
        self._waiting.append((item, answer))
        return answer

    def _hand_over(self) -> None:
        batch, self._waiting = self._waiting[: self._most], self._waiting[self._most :]
        self._running = [answer for _item, answer in batch]
        if self._thread.ident is None:
            self._thread.start()
        self._inbox.put((asyncio.get_running_loop(), [item for item, _answer in batch]))

    def _serve(self) -> None:
        while True:
            loop, items = self._inbox.get()
            try:
                try:
                    outcomes = self._work(items)
                finally:
                    close_old_connections()
            except Exception as fault:
                outcomes = [fault] * len(items)
            loop.call_soon_threadsafe(self._finish, outcomes, context=Context())

    def _finish(self, outcomes: Sequence[Answer | Exception]) -> None:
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
            self._hand_over()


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
