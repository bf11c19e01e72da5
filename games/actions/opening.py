"""What a player may ask before there is a room to ask it of."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from accounts.models import User
from games import engine, limits
from games.models import Room
from games.rooms import lobby, opening
from games.table import Code, Refusal, capacity
from games.table.refusal import Busy

from .door import Done, attempt
from .seating import Sit


def open_room(host: User, options: Mapping[str, Any]) -> Room | Refusal:
    return _obstacle_to_opening(host) or opening.open_room(host, options)


def practise(user: User, options: Mapping[str, Any], level: str, coach: bool = False) -> Room | Refusal:
    """Goes back to such a match, if one is under way."""
    return (
        opening.find_practice(user, options, coach)
        or obstacle_to_a_match(user)
        or opening.open_practice(user, options, level, coach)
    )


def play_on(user: User, record: engine.Record, seat: int, level: str, origin: str) -> Room | Refusal:
    return obstacle_to_a_match(user) or opening.open_continuation(user, record, seat, level, origin)


def quick_join(user: User, wanted: lobby.Wanted, beside: Collection[int] = ()) -> Room | None:
    """Not a room whose host has removed any of those `beside` the user on their phone."""
    for room in lobby.public_rooms(wanted._replace(free_only=True)):
        is_seated = any(seat.user_id == user.pk for seat in room.seats.all())
        if is_seated or room.visitors.filter(removed=True, user__in=beside).exists():
            continue
        try:
            if attempt(room.pk, user.pk, Sit(), math.inf, wait=False) == Done():
                return room
        except Busy:
            continue
    return None


def obstacle_to_a_match(user: User) -> Refusal | None:
    return Refusal(Code.SERVER_FULL) if capacity.is_full() else _obstacle_to_opening(user)


def _obstacle_to_opening(user: User) -> Refusal | None:
    if opening.sits_in_too_many_rooms(user):
        return Refusal(Code.TOO_MANY_ROOMS, {"most": limits.OPEN_ROOMS_A_USER})
    return None if limits.NEW_ROOMS.allows(user.pk) else Refusal(Code.TOO_MANY_TRIES)
