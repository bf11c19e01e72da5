"""Who may have a socket to a room."""

from importlib import import_module
from typing import NamedTuple

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest

from games.rooms.opening import find_room
from games.table import loading, presence

from . import socket_slots
from .batches import Batches, each


class Ticket(NamedTuple):
    room_id: int
    user_id: int
    slot: str


def logged_in_id(session_key: str) -> int | None:
    """Read afresh each time, since a log-out, a ban or a new password can end a session."""
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user_id: int | None = auth.get_user(request).pk
    return user_id


def admit_sockets(asking: list[tuple[str, str]]) -> list[Ticket | Exception | None]:
    return each(lambda socket: _admit(*socket), asking)


def _admit(session_key: str, number: str) -> Ticket | None:
    user_id = logged_in_id(session_key)
    room = find_room(number) if user_id else None
    if not (user_id and room and (table := loading.at_least(room.pk, room.revision)).member(user_id)):
        return None
    presence.note_present([(table, user_id)])
    slot = socket_slots.take(user_id)
    return Ticket(room.pk, user_id, slot) if slot else None


admissions = Batches(admit_sockets, most=16)
