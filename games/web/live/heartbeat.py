"""A web process's pulse. It also heals lost pushes, and notes who is still at their table."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from itertools import count
from typing import TYPE_CHECKING

from channels.db import DatabaseSyncToAsync
from django.contrib.sessions.models import Session

from accounts.models import SiteSettings, User
from games.models import Pulse, Room
from games.table import Table, loading, notify, outages, presence

from . import audience, socket_slots

if TYPE_CHECKING:
    from .consumer import RoomConsumer

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3
_SILENCE_SECONDS = 60
_SILENT = 4408
# Sockets take turns, so that a full server does a little work often and never a lot at once.
_SHIFTS = 12

_tasks: list[asyncio.Task[None]] = []
# Apart from the thread that stores moves, so that a queue there is not mistaken for an outage.
_thread = ThreadPoolExecutor(1, "heartbeat")
_shifts = count()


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
    await DatabaseSyncToAsync(outages.stamp, thread_sensitive=False, executor=_thread)(Pulse.WEB)


async def _beat() -> None:
    rounds, shift = divmod(next(_shifts), _SHIFTS)
    due = [
        consumer
        for room_id, present in audience.rooms.items()
        if room_id % _SHIFTS == shift
        for consumer in present
        if consumer.is_open
    ]
    if not due:
        return
    is_thorough = rounds % (socket_slots.LEASE_SECONDS // BEAT_SECONDS // 3) == 0
    tables, notice = await DatabaseSyncToAsync(_check_in, thread_sensitive=False, executor=_thread)(
        due, is_thorough
    )
    now = time.monotonic()
    for consumer in due:
        if now - consumer.heard_at > _SILENCE_SECONDS:
            await consumer.end(_SILENT)
        elif notice != consumer.notice:
            consumer.notice = notice
            await consumer.push(tables[consumer.room_id], notice=notice)
        elif consumer.feed.is_behind(tables[consumer.room_id].room.revision) or now - consumer.sent_at > 1:
            await consumer.push(tables[consumer.room_id])


def _check_in(due: list["RoomConsumer"], is_thorough: bool) -> tuple[dict[int, Table], str]:
    revisions = Room.objects.filter(pk__in={consumer.room_id for consumer in due}).values_list(
        "pk", "revision"
    )
    tables = {room_id: loading.at_least(room_id, revision) for room_id, revision in revisions}
    lately = time.monotonic() - 2 * BEAT_SECONDS
    heard = [(tables[consumer.room_id], consumer.user_id) for consumer in due if consumer.heard_at > lately]
    presence.note_present(heard)
    if is_thorough:
        socket_slots.renew(consumer.slot for consumer in due)
        _recheck_lapsed(due)
    return tables, SiteSettings.current().notice


def _recheck_lapsed(due: list["RoomConsumer"]) -> None:
    """The word of a log-out or a ban can be lost like any other push."""
    keys = Session.objects.filter(pk__in=[consumer.session_key for consumer in due]).values_list(
        "pk", flat=True
    )
    active = User.objects.filter(pk__in=[consumer.user_id for consumer in due], is_active=True).values_list(
        "pk", flat=True
    )
    valid = {*keys, *active}
    for user_id in {
        consumer.user_id for consumer in due if not {consumer.session_key, consumer.user_id} <= valid
    }:
        notify.access_changed(user_id)
