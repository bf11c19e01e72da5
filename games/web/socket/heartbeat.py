"""A web process's pulse. It also heals lost pushes, and notes who is still at their table."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from functools import partial
from itertools import count

from channels.db import DatabaseSyncToAsync

from accounts.models import SiteSettings
from accounts.phones import logged_in_ids
from games.clubs import claims
from games.models import Pulse
from games.table import Table, capacity
from games.table.clock import outages, presence
from games.table.store import loading, notify
from games.web.screen.notices import notice_for

from . import audience, slots
from .connection import SILENT, Connection

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3
_NOTE_EVERY_SECONDS = 5
_SILENCE_SECONDS = 60
# Sockets take turns, so that a full server does a little work often and never a lot at once.
_SHIFTS = 12
_THOROUGH_EVERY = slots.LEASE_SECONDS // BEAT_SECONDS // 3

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
    capacity.note(audience.match_count())
    rounds, shift = divmod(next(_shifts), _SHIFTS)
    everyone = audience.connections()
    try:
        if due := [connection for connection in everyone if connection.room_id % _SHIFTS == shift]:
            _is_database_up = False
            await _look_after(due, is_thorough=(rounds + shift) % _THOROUGH_EVERY == 0)
            _is_database_up = True
    finally:
        lately = time.monotonic() - BEAT_SECONDS
        for connection in everyone:
            is_due = connection.sent_at < lately or (connection.knows_of_trouble and _is_database_up)
            if is_due and connection.is_open and connection.feed.revision is not None:
                await connection.keep_alive(trouble=not _is_database_up)


async def _look_after(due: list[Connection], is_thorough: bool) -> None:
    now = time.monotonic()
    heard = [each for each in due if each.noted_at < min(each.heard_at, now - _NOTE_EVERY_SECONDS)]
    tables, site_notice, asked = await _off_the_loop(_check_in)(due, heard, is_thorough)
    for connection in heard:
        connection.noted_at = now
    for connection in due:
        table = tables[connection.room_id]
        notice = notice_for(table, connection.feed.viewer.language, site_notice)
        is_asked = connection.session_key in asked
        if now - connection.heard_at > _SILENCE_SECONDS:
            await connection.end(SILENT)
        elif (notice, is_asked) != (connection.notice, connection.is_asked):
            connection.notice, connection.is_asked = notice, is_asked
            await connection.push(table, notice=notice, asked=is_asked)
        elif connection.feed.is_behind(table.room.revision) or table.is_aside:
            await connection.push(table)
    # The word of a log-out, a ban or a new password can be lost like any other push.
    if is_thorough:
        user_ids = await _off_the_loop(logged_in_ids)([connection.session_key for connection in due])
        for connection in due:
            await connection.end_unless_logged_in(user_ids)


def _check_in(
    due: list[Connection], heard: list[Connection], renews_slots: bool
) -> tuple[dict[int, Table], str, set[str | None]]:
    """The tables, the site's notice, and the sessions that have a claim to answer."""
    tables = loading.current_of(connection.room_id for connection in due)
    presence.note_present((tables[connection.room_id], connection.user_id) for connection in heard)
    if renews_slots:
        slots.renew(connection.slot for connection in due if connection.is_open)
    asked = claims.show_to_sessions([connection.session_key for connection in due])
    return tables, SiteSettings.current().notice, {login.session_key for login in asked}
