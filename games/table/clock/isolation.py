"""Background work on one room, done so that its trouble stays in that room."""

import logging
from collections.abc import Callable
from contextlib import suppress

from django.db import InterfaceError, OperationalError

from games.models import Room
from games.table import damage
from games.table.refusal import Busy, Stale
from games.table.state import Table
from games.table.store import loading
from games.table.transaction import changing

logger = logging.getLogger(__name__)


def work_on(room_id: int, work: Callable[[], None]) -> None:
    """Work that is stale or finds the room locked is dropped: the sweeper repeats whatever is still due.

    Work that fails twice, the second time on a table read afresh, sets the room aside.
    """
    for is_last_try in (False, True):
        try:
            with suppress(Stale, Busy, Room.DoesNotExist):
                # Read before the lock is taken: after a restart hundreds come in a row, and SQLite has one.
                record_damage(loading.current(room_id))
                work()
            return
        except (OperationalError, InterfaceError) as fault:
            logger.warning("Could not work on room %s: %s", room_id, fault)
            return
        except Exception as fault:
            logger.exception("Work on room %s failed", room_id)
            loading.forget(room_id)
            if is_last_try:
                with suppress(Busy), changing(room_id, wait=False) as table:
                    damage.set_aside(table, repr(fault))


def record_damage(table: Table) -> None:
    """Sets aside a room that was just found unsound. Any change does it, so this one changes nothing else."""
    if table.is_aside and not table.room.fault:
        with suppress(Busy, OperationalError), changing(table.room.pk, wait=False):
            pass
