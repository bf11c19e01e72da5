"""A web process's pulse. It also heals lost pushes, and notes who is still at their table."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from channels.db import DatabaseSyncToAsync

from accounts.models import SiteSettings
from accounts.sessions import logged_in_ids
from games.models import Pulse
from games.table import Table
from games.table.clock import outages, presence
from games.table.store import loading, notify
from games.web.screen.notices import notice_for

from . import audience, socket_slots

if TYPE_CHECKING:
    from .consumer import RoomConsumer

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3
_NOTE_EVERY_SECONDS = 5
_SILENCE_SECONDS = 60
_SILENT = 4408
# Sockets take turns, so that a full server does a little work often and never a lot at once.
_SHIFTS = 12
_THOROUGH_EVERY = socket_slots.LEASE_SECONDS // BEAT_SECONDS // 3

_tasks: list[asyncio.Task[None]] = []
_off_the_loop = partial(
    DatabaseSyncToAsync, thread_sensitive=False, executor=ThreadPoolExecutor(1, "heartbeat")
)
# A late pulse counts as an outage, after which every table is read again. So it queues behind nothing.
_stamp = DatabaseSyncToAsync(outages.stamp, thread_sensitive=False, executor=ThreadPoolExecutor(1, "pulse"))
_shifts = count()
_is_database_up = True


def ensure_running() -> None:
    if _tasks and not _tasks[0].get_loop().is_closed():
        return
    loop = asyncio.get_running_loop()
    notify.deliver_on(loop)
    _tasks[:] = [
        loop.create_task(_repeat(_pulse, outages.PULSE_SECONDS), context=Context()),
        loop.create_task(_repeat(_beat, BEAT_SECONDS / _SHIFTS), context=Context()),
    ]


async def _repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    failing = False
    while True:
        started = time.monotonic()
        try:
            await work()
            failing = False
        except Exception:
            if not failing:
                logger.exception("The heartbeat failed, and keeps trying")
            failing = True
        await asyncio.sleep(max(0.01, started + seconds - time.monotonic()))


async def _pulse() -> None:
    await _stamp(Pulse.WEB)


async def _beat() -> None:
    global _is_database_up
    rounds, shift = divmod(next(_shifts), _SHIFTS)
    if due := [consumer for consumer in audience.consumers() if consumer.room_id % _SHIFTS == shift]:
        _is_database_up = False
        await _look_after(due, is_thorough=(rounds + shift) % _THOROUGH_EVERY == 0)
        _is_database_up = True
    # Without the database, silence is what tells the pages that the site is down.
    if _is_database_up:
        lately = time.monotonic() - BEAT_SECONDS
        for consumer in audience.consumers():
            if consumer.sent_at < lately and consumer.feed.revision is not None:
                await consumer.keep_alive()


async def _look_after(due: list["RoomConsumer"], is_thorough: bool) -> None:
    now = time.monotonic()
    heard = [each for each in due if each.noted_at < min(each.heard_at, now - _NOTE_EVERY_SECONDS)]
    tables, site_notice = await _off_the_loop(_check_in)(due, heard, is_thorough)
    for consumer in heard:
        consumer.noted_at = now
    for consumer in due:
        table = tables[consumer.room_id]
        notice = notice_for(table, consumer.feed.viewer.language, site_notice)
        if now - consumer.heard_at > _SILENCE_SECONDS:
            await consumer.end(_SILENT)
        elif notice != consumer.notice:
            consumer.notice = notice
            await consumer.push(table, notice=notice)
        elif consumer.feed.is_behind(table.room.revision) or table.is_aside:
            await consumer.push(table)
    # The word of a log-out, a ban or a new password can be lost like any other push.
    if is_thorough:
        user_ids = await _off_the_loop(logged_in_ids)([consumer.session_key for consumer in due])
        for consumer in due:
            await consumer.end_unless_logged_in(user_ids)


def _check_in(
    due: list["RoomConsumer"], heard: list["RoomConsumer"], renews_slots: bool
) -> tuple[dict[int, Table], str]:
    tables = loading.current_of(consumer.room_id for consumer in due)
    presence.note_present((tables[consumer.room_id], consumer.user_id) for consumer in heard)
    if renews_slots:
        socket_slots.renew(consumer.slot for consumer in due if consumer.is_open)
    return tables, SiteSettings.current().notice
