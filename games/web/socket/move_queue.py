"""Commands from sockets. The moves of many tables share one commit, and none is answered before it."""

import asyncio
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from channels.db import database_sync_to_async
from django.db import Error as DatabaseFault
from django.db import transaction
from django.utils import translation

from games.table.refusal import Busy
from games.web.wording import page_language

from . import actions
from .batches import Batches, each
from .requests import Request

# These touch no row outside their own room.
_SHARING_ACTIONS = frozenset({"play", "pass", "continue"})
_LONGEST_PAUSE_SECONDS = 0.2


class Queued(NamedTuple):
    room_id: int
    request: Request
    language: str


def store_moves(moves: list[Queued]) -> list[actions.Outcome | Exception]:
    # Rooms are locked in one order everywhere, so that two processes can't deadlock.
    order = sorted(range(len(moves)), key=lambda at: moves[at].room_id)
    # So that savepoints' names repeat, and SQLite need not compile their statements again.
    transaction.clean_savepoints()
    with transaction.atomic() if len(moves) > 1 else nullcontext():
        outcomes = dict(zip(order, each(_attempt, [moves[at] for at in order]), strict=True))
        # Django would roll back in silence if it had been unable to undo a refused move alone.
        if len(moves) > 1 and transaction.get_rollback():
            raise DatabaseFault("the shared transaction is broken")
    return [outcomes[at] for at in range(len(moves))]


def _attempt(move: Queued) -> actions.Outcome:
    with translation.override(move.language):
        return actions.attempt(move.room_id, move.request, wait=False)


_batches = Batches(store_moves, most=32)
_under_way: dict[int, asyncio.Future[actions.Outcome]] = {}
_attempt_alone = database_sync_to_async(partial(actions.attempt, wait=False))


async def command(room_id: int, request: Request) -> dict[str, Any]:
    """As `actions.command`. A locked room is waited for here, where that holds up no other."""
    attempt = _attempt_shared if request.action in _SHARING_ACTIONS else _attempt_alone
    pause = 0.005
    while True:
        try:
            return actions.reply(request, await attempt(room_id, request))
        except DatabaseFault as fault:
            return actions.reply(request, actions.unsaved(room_id, request, fault))
        except Busy:
            # Not for ever: an attempt that comes too late is refused.
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


async def _attempt_shared(room_id: int, request: Request) -> actions.Outcome:
    # A second change before the commit would have to read the whole table from the database.
    while room_id in _under_way:
        await asyncio.wait([_under_way[room_id]])
    _under_way[room_id] = _batches.submit(Queued(room_id, request, page_language()))
    try:
        return await _under_way[room_id]
    finally:
        del _under_way[room_id]
