"""Requests that wait for a change. They wait on the event loop, with no thread and no database connection.

A view answers as things stand, and marks that answer with `hold`. The server then calls `wait`, and
afterwards either sends that answer or runs the request again.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from itertools import chain, repeat
from typing import Any, NamedTuple

from channels.layers import get_channel_layer
from django.db import Error as DatabaseFault
from django.http import HttpResponseBase
from redis import RedisError

from games import limits
from games.models import Seat
from games.table.clock import presence
from games.table.store import loading, notify
from games.web.socket.batches import Batches

from .access import working_token_ids
from .errors import ApiCode, Failure

logger = logging.getLogger(__name__)

# Well inside `absence.AWAY_AFTER`. A look keeps the seat present, and heals a lost push.
_LOOK_EVERY_SECONDS = 5
# The first finds a change that fell between the view's answer and the start of listening.
_FIRST_LOOK_SECONDS = 0.25


class Wait(NamedTuple):
    token_id: int
    user_id: int
    seconds: int
    room_id: int | None = None
    """Whose change is waited for. With None, it is an invitation."""
    revision: int = 0


Waiters = dict[asyncio.Event, Wait]

_by_user: defaultdict[int, Waiters] = defaultdict(dict)
_by_room: defaultdict[int | None, Waiters] = defaultdict(dict)
_listener: list[asyncio.Task[None]] = []
_channel = ""
_opening = asyncio.Lock()


def hold(response: HttpResponseBase, wanted: Wait) -> None:
    vars(response)["held_for"] = wanted


def held_for(response: HttpResponseBase) -> Wait | None:
    return vars(response).get("held_for")


def count() -> int:
    return sum(map(len, list(_by_user.values())))


async def wait(wanted: Wait) -> bool:
    """Whether the request may have another answer by now. Raises Failure past a limit."""
    if len(_by_user.get(wanted.user_id, ())) >= limits.API_WAITS_A_USER:
        raise Failure(ApiCode.TOO_MANY_WAITS, most=limits.API_WAITS_A_USER)
    if count() >= limits.API_WAITS_A_PROCESS:
        raise Failure(ApiCode.UNAVAILABLE)
    until = time.monotonic() + wanted.seconds
    async with _listening(wanted) as woken:
        for every in chain([_FIRST_LOOK_SECONDS], repeat(_LOOK_EVERY_SECONDS)):
            now = time.monotonic()
            # At the same moments as every other request, so that they share their queries.
            pause = every - now % every
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), min(pause, until - now))
            if now + pause >= until:
                return woken.is_set()
            if woken.is_set() or await _has_changed(wanted):
                break
    return True


async def _has_changed(wanted: Wait) -> bool:
    try:
        return await _looks.submit(wanted)
    except DatabaseFault:
        return True


def look_again(waits: list[Wait]) -> list[bool]:
    working = working_token_ids([each.token_id for each in waits])
    tables = loading.current_of(each.room_id for each in waits if each.room_id)
    idle = [each.user_id for each in waits if not each.room_id]
    invited = set(Seat.objects.invitations().filter(user__in=idle).values_list("user_id", flat=True))

    def has_changed(each: Wait) -> bool:
        if each.token_id not in working:
            return True
        return (
            tables[each.room_id].room.revision != each.revision if each.room_id else each.user_id in invited
        )

    changed = list(map(has_changed, waits))
    looking = [
        (tables[each.room_id], each.user_id) for each in waits if each.room_id and each.token_id in working
    ]
    presence.note_present(
        pair for pair in looking if (seat := pair[0].seat_of(pair[1])) and not seat.is_yet_to_come
    )
    return changed


_looks = Batches(look_again, most=200)


@asynccontextmanager
async def _listening(wanted: Wait) -> AsyncIterator[asyncio.Event]:
    layer: Any = get_channel_layer()
    woken, room_id = asyncio.Event(), wanted.room_id
    _by_user[wanted.user_id][woken] = _by_room[room_id][woken] = wanted
    try:
        await _if_the_layer_is_up(_join(layer, room_id))
        yield woken
    finally:
        _forget(_by_user, wanted.user_id, woken)
        _forget(_by_room, room_id, woken)
        if room_id and room_id not in _by_room and _channel:
            await _if_the_layer_is_up(layer.group_discard(notify.room_group(room_id), _channel))


def _forget(waiters: dict[Any, Waiters], key: int | None, woken: asyncio.Event) -> None:
    del waiters[key][woken]
    if not waiters[key]:
        del waiters[key]


async def _if_the_layer_is_up(work: Awaitable[None]) -> None:
    """While Redis is down, the looks alone find what has changed."""
    with suppress(RedisError, OSError):
        async with asyncio.timeout(notify.LAYER_SECONDS):
            await work


async def _join(layer: Any, room_id: int | None) -> None:
    global _channel
    async with _opening:
        if not _channel:
            _channel = await layer.new_channel()
            _listener.append(asyncio.create_task(_listen(layer), context=Context()))
    await layer.group_add(notify.PROGRAMS_GROUP, _channel)
    if room_id:
        await layer.group_add(notify.room_group(room_id), _channel)


async def _listen(layer: Any) -> None:
    while True:
        try:
            _wake(await layer.receive(_channel))
        except Exception:
            logger.exception("Could not pass a change on; the next look will find it")


def _wake(message: dict[str, Any]) -> None:
    if message["type"] == "room.changed":
        waiters = _by_room.get(message["room"], {}).items()
        concerned = [woken for woken, wanted in waiters if wanted.revision < message["revision"]]
    else:
        concerned = [
            woken for user, theirs in _by_user.items() if message["user"] in (None, user) for woken in theirs
        ]
    for woken in concerned:
        woken.set()
