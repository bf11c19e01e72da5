"""Who may have a socket to a room. After a restart every page asks at once, so queries are shared."""

import time
from typing import NamedTuple

from django.db.models import Q

from accounts.sessions import logged_in_ids
from games.models import Room
from games.table import Table, loading, presence

from . import socket_slots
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
    arrivals: list[tuple[Table, int]] = []

    def admit(caller: Caller) -> Ticket | None:
        if caller.asked_at <= oldest:
            raise Overloaded
        user_id, table = user_ids.get(caller.session_key), tables.get(caller.number)
        if not (user_id and table and table.member(user_id) and (slot := socket_slots.take(user_id))):
            return None
        arrivals.append((table, user_id))
        return Ticket(table.room.pk, user_id, slot)

    tickets = each(admit, callers)
    presence.note_present(arrivals)
    return tickets


admissions = Batches(admit_sockets, most=64)
