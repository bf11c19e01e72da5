"""Commands from sockets. The moves of many tables share one commit, and none is answered before it."""

import asyncio
from contextlib import nullcontext
from typing import NamedTuple

from channels.db import database_sync_to_async
from django.db import Error as DatabaseFault
from django.db import transaction

from games import actions
from games.table.refusal import Busy

from .batches import Batches, each

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.005, 0.2


class Queued(NamedTuple):
    room_id: int
    user_id: int
    command: actions.Command
    until: float


async def perform(room_id: int, user_id: int, command: actions.Command, until: float) -> actions.Outcome:
    """As `actions.perform`. A locked room is waited for here, where that holds up no other."""
    attempt = _attempt_shared if command.stays_in_its_room else database_sync_to_async(_attempt)
    pause = _FIRST_PAUSE_SECONDS
    while True:
        try:
            return await attempt(Queued(room_id, user_id, command, until))
        except DatabaseFault as fault:
            return actions.unsaved(room_id, command, fault)
        except Busy:
            # Not for ever: an attempt that comes too late is refused.
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def _attempt(queued: Queued) -> actions.Outcome:
    return actions.attempt(*queued, wait=False)


async def _attempt_shared(queued: Queued) -> actions.Outcome:
    room_id = queued.room_id
    # A second change before the commit would have to read the whole table from the database.
    while room_id in _under_way:
        await asyncio.wait([_under_way[room_id]])
    _under_way[room_id] = _batches.submit(queued)
    try:
        return await _under_way[room_id]
    finally:
        del _under_way[room_id]


def store_moves(moves: list[Queued]) -> list[actions.Outcome | Exception]:
    # Rooms are locked in one order everywhere, so that two processes can't deadlock.
    order = sorted(range(len(moves)), key=lambda at: moves[at].room_id)
    with transaction.atomic() if len(moves) > 1 else nullcontext():
        outcomes = dict(zip(order, each(_attempt, [moves[at] for at in order]), strict=True))
        # Django would roll back in silence if it had been unable to undo a refused move alone.
        if len(moves) > 1 and transaction.get_rollback():
            raise DatabaseFault("the shared transaction is broken")
    return [outcomes[at] for at in range(len(moves))]


_batches = Batches(store_moves, most=32)
_under_way: dict[int, asyncio.Future[actions.Outcome]] = {}
