"""What a web process does over and over: leave its pulse, hear other processes, and look after watchers."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import cache
from itertools import count

from django.conf import settings

from dtz_site.common.lanes import Lane
from games.models import Pulse
from games.table import capacity
from games.table.clock import outages
from games.table.store import notify

from . import hub
from .consumer import RoomConsumer

logger = logging.getLogger(__name__)
BEAT_SECONDS = 3
# Watchers take turns, so that a full server does a little work often and never a lot at once.
_SHIFTS = 3
_THOROUGH_EVERY = 6
# A late pulse counts as an outage, after which every table is read again. So it queues behind nothing.
_PULSE, _BEATS = Lane("pulse", 1), Lane("heartbeat", 1)
_shifts = count()
_is_database_up = True


@cache
def run_on(loop: asyncio.AbstractEventLoop) -> None:
    notify.deliver_on(loop, hub.hear)
    hub.start(_repeat(_pulse, outages.PULSE_SECONDS))
    hub.start(_repeat(_note_load, capacity.NOTE_SECONDS))
    hub.start(_repeat(_beat, BEAT_SECONDS / _SHIFTS))
    if settings.REDIS_URL:
        hub.start(_repeat(notify.listen, seconds=1))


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
    await _PULSE.run(outages.stamp, Pulse.WEB)


async def _note_load() -> None:
    """Apart from the beat, which falls behind just when this is needed."""
    capacity.note(hub.match_count())


async def _beat() -> None:
    global _is_database_up
    rounds, shift = divmod(next(_shifts), _SHIFTS)
    everyone = hub.everyone()
    try:
        if due := [watcher for watcher in everyone if watcher.room_id % _SHIFTS == shift]:
            _is_database_up = False
            await hub.look_after(due, _BEATS, is_thorough=(rounds + shift) % _THOROUGH_EVERY == 0)
            _is_database_up = True
    finally:
        lately = time.monotonic() - BEAT_SECONDS
        async for watcher in hub.giving_way(everyone):
            if isinstance(watcher, RoomConsumer) and watcher.is_owed_a_frame(lately, _is_database_up):
                await watcher.keep_alive(trouble=not _is_database_up)
