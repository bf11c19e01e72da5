"""Who may have a socket to a room. After a restart every page asks at once, so queries are shared."""

import time
from typing import NamedTuple

from django.db.models import Q

from accounts.phones import logged_in_ids
from games.models import Room
from games.table import Table
from games.table.clock import presence
from games.table.store import loading

from . import slots
from .batches import Batches, each

# A page gives a socket five seconds to open. Work for one that is about to give up only delays the rest.
_PATIENCE_SECONDS = 3


class Caller(NamedTuple):
    session_key: str
    number: str
    asked_at: float


class Ticket(NamedTuple):
    room_id: int
    user_id: int
    slot: str


class Overloaded(Exception):
    """The caller has waited too long for its turn."""


def admit_sockets(callers: list[Caller]) -> list[Ticket | Exception | None]:
    oldest = time.monotonic() - _PATIENCE_SECONDS
    timely = [caller for caller in callers if caller.asked_at > oldest]
    user_ids = logged_in_ids([caller.session_key for caller in timely])
    numbers = [caller.number for caller in timely if caller.session_key in user_ids]
    rooms = Room.objects.filter(~Q(status=Room.Status.CLOSED), number__in=numbers)
    found = loading.at_least(dict(rooms.values_list("pk", "revision")))
    tables = {table.room.number: table for table in found.values()}

    def membership(caller: Caller) -> tuple[Table, int] | None:
        user_id, table = user_ids.get(caller.session_key), tables.get(caller.number)
        return (table, user_id) if user_id and table and table.member(user_id) else None

    def admit(caller: Caller) -> Ticket | None:
        if caller.asked_at <= oldest:
            raise Overloaded
        if (member := membership(caller)) and (slot := slots.take(member[1])):
            return Ticket(member[0].room.pk, member[1], slot)
        return None

    presence.note_present(filter(None, map(membership, timely)))
    # Last of all, so that nothing can fail once a slot is taken.
    return each(admit, callers)


admissions = Batches(admit_sockets, most=64)
