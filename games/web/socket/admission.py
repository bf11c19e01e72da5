"""Who may have a socket. Each takes one of its user's slots, which lapses by itself if its process dies."""

from contextlib import suppress

from django.core.cache import cache
from redis import RedisError

from accounts.phones import logged_in_ids
from games.limits import SOCKETS_A_USER
from games.models import Room
from games.table.clock import presence
from games.table.store import loading

LEASE_SECONDS = 60


def admit(session_key: str, number: str) -> tuple[int, int, str] | None:
    """The ids of the room and of the user, and a slot, if they have a place there."""
    if (user_id := logged_in_ids([session_key]).get(session_key)) is None:
        return None
    rooms = Room.objects.filter(number=number).exclude(status=Room.Status.CLOSED)
    for table in loading.at_least(dict(rooms.values_list("pk", "revision"))).values():
        presence.note_present([(table, user_id)])
        if table.member(user_id) and (slot := _take_slot(user_id)):
            return table.room.pk, user_id, slot
    return None


def renew_slots(slots: list[str]) -> None:
    with suppress(RedisError):
        cache.set_many(dict.fromkeys(slots, 1), LEASE_SECONDS)


def release_slot(slot: str) -> None:
    with suppress(RedisError):
        cache.delete(slot)


def _take_slot(user_id: int) -> str | None:
    slots = [f"socket:{user_id}:{number}" for number in range(SOCKETS_A_USER)]
    with suppress(RedisError):
        return next((slot for slot in slots if cache.add(slot, 1, LEASE_SECONDS)), None)
    return slots[0]
