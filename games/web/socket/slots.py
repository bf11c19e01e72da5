"""A cap on one user's sockets, across processes. A slot lapses by itself if its process dies."""

from collections.abc import Iterable
from contextlib import suppress

from django.core.cache import cache
from redis import RedisError

from games.limits import SOCKETS_A_USER

from .batches import Batches

LEASE_SECONDS = 60


def take(user_id: int) -> str | None:
    slots = [f"socket:{user_id}:{number}" for number in range(SOCKETS_A_USER)]
    try:
        return next((slot for slot in slots if cache.add(slot, 1, LEASE_SECONDS)), None)
    except RedisError:
        return slots[0]


def renew(slots: Iterable[str]) -> None:
    with suppress(RedisError):
        cache.set_many(dict.fromkeys(slots, 1), LEASE_SECONDS)


def release_slots(slots: list[str]) -> list[None]:
    with suppress(RedisError):
        cache.delete_many(slots)
    return [None] * len(slots)


release_soon = Batches(release_slots, most=1000).submit
