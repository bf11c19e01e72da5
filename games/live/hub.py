"""Whoever waits on this process for a room to change, be it a page's socket or a program's request.

Word of a change is only a short cut. The heartbeat has each of them looked after every few seconds.
"""

import asyncio
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Coroutine, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import Context
from typing import Any, Self, TypeVar

from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from dtz_site.common import lanes
from dtz_site.common.lanes import stay_of
from games.refusals import Busy
from games.table import Table
from games.table.clock import presence
from games.table.store import echoes, loading

Each = TypeVar("Each")
_AT_A_TIME = 16
TROUBLE = (DatabaseFault, lanes.Overloaded)


class Watcher(ABC):
    user_id: int
    room_id: int
    """0 while it waits for no room in particular."""

    @abstractmethod
    async def show(self, table: Table) -> None:
        """Its room has changed, or may have."""

    @abstractmethod
    def is_present_at(self, table: Table) -> bool:
        """Whether its user is to be noted as there."""

    @classmethod
    @abstractmethod
    def news_for(cls, watchers: Sequence[Self], is_thorough: bool) -> Sequence[Any]:
        """What each has to know besides its table, in a few queries for all. It runs off the loop."""

    @abstractmethod
    async def tell(self, table: Table | None, news: Any) -> None: ...

    @abstractmethod
    async def give_up(self) -> None:
        """Whether it may stay can't be learnt."""


# Each list is replaced and never changed, so it can be gone through while watchers come and go.
_by_room: dict[int, list[Watcher]] = {}
_by_user: dict[int, list[Watcher]] = {}
_tasks: set[asyncio.Task[None]] = set()


def everyone() -> list[Watcher]:
    return [watcher for present in list(_by_room.values()) for watcher in present]


def count(kind: type[Watcher], user_id: int | None = None) -> int:
    return sum(isinstance(each, kind) for each in (_by_user.get(user_id, ()) if user_id else everyone()))


def match_count() -> int:
    """Of the rooms here that are playing, or have played and may again."""
    return sum(bool(table and table.match) for table in map(loading.remembered, _by_room))


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    places = (_by_room, watcher.room_id), (_by_user, watcher.user_id)
    for watchers, key in places:
        watchers[key] = [*watchers.get(key, ()), watcher]
    try:
        yield
    finally:
        for watchers, key in places:
            if others := [other for other in watchers.pop(key) if other is not watcher]:
                watchers[key] = others


def hear(message: Mapping[str, Any]) -> None:
    """Takes what `notify` sends. It never waits, so no room holds up another."""
    if message["type"] == "users.concerned":
        theirs = [watcher for user_id in message["users"] or () for watcher in _by_user.get(user_id, ())]
        start(judge_anew(everyone() if message["users"] is None else theirs))
    elif message["room"] in _by_room:
        start(_pass_on(message["room"], message["revision"], message["echo"]))


def start(work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.get_running_loop().create_task(work, context=Context())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)


async def table_of(room_id: int, revision: int = 0) -> Table:
    """At that revision, or a later one."""
    table = loading.remembered(room_id)
    if table and table.room.revision >= revision:
        return table
    return (await lanes.SOCKETS.run(loading.at_least, {room_id: revision}))[room_id]


async def look_after(watchers: Sequence[Watcher], lane: lanes.Lane, is_thorough: bool) -> None:
    """Makes up for any word that was lost, and notes who is still at their table."""
    async for watcher, table, news in giving_way(await lane.run(_look, watchers, is_thorough)):
        await watcher.tell(table, news)


async def giving_way(many: Iterable[Each]) -> AsyncIterator[Each]:
    """Sending never waits, so a loop over every socket would keep all moves waiting."""
    for number, each in enumerate(many, 1):
        yield each
        if number % _AT_A_TIME == 0:
            await asyncio.sleep(0)


async def judge_anew(watchers: Sequence[Watcher]) -> None:
    try:
        if watchers:
            await look_after(watchers, lanes.SOCKETS, is_thorough=True)
    except TROUBLE:
        for watcher in watchers:
            await watcher.give_up()


async def _pass_on(room_id: int, revision: int, echo: list[Any] | None) -> None:
    if echo:
        echoes.hear(room_id, revision, echo)
    with suppress(*TROUBLE):
        table = await table_of(room_id, revision)
        for watcher in _by_room.get(room_id, ()):
            await watcher.show(table)


def _look(watchers: Sequence[Watcher], is_thorough: bool) -> list[tuple[Watcher, Table | None, Any]]:
    tables = loading.current_of(watcher.room_id for watcher in watchers)
    presence.note_present(
        (table, watcher.user_id)
        for watcher in watchers
        if (table := tables.get(watcher.room_id)) and watcher.is_present_at(table)
    )
    by_kind = defaultdict(list)
    for watcher in watchers:
        by_kind[type(watcher)].append(watcher)
    return [
        (watcher, tables.get(watcher.room_id), news)
        for kind, alike in by_kind.items()
        for watcher, news in zip(alike, kind.news_for(alike, is_thorough), strict=True)
    ]


BUSY_PAUSE_SECONDS = 0.02


class WaitOutLocks(MiddlewareMixin):
    """A command that finds its room locked is tried again, until it is too late and is refused."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Busy):
            return None
        stay_of(request).waits_for = lambda: asyncio.sleep(5 * BUSY_PAUSE_SECONDS, True)
        return HttpResponse(status=409)
