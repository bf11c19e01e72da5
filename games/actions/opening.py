"""What a player may ask before there is a room to ask it of."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from accounts.models import User
from games import engine, limits
from games.models import Room
from games.rooms import lobby, opening
from games.table import Code, Refused, capacity
from games.table.refusal import Busy

from .door import perform
from .seating import Sit


def open_room(host: User, options: Mapping[str, Any]) -> Room:
    _check_may_open(host)
    return opening.open_room(host, options)


def practise(user: User, options: Mapping[str, Any], level: str, coach: bool = False) -> Room:
    """Goes back to such a match, if one is under way."""
    if under_way := opening.find_practice(user, options, coach):
        return under_way
    check_may_start(user)
    return opening.open_practice(user, options, level, coach)


def play_on(user: User, record: engine.Record, seat: int, level: str, origin: str) -> Room:
    check_may_start(user)
    return opening.open_continuation(user, record, seat, level, origin)


def quick_join(user: User, wanted: lobby.Wanted, beside: Collection[int] = ()) -> Room | None:
    """Not a room whose host has removed any of those `beside` the user on their phone."""
    for room in lobby.public_rooms(wanted._replace(free_only=True)):
        is_seated = any(seat.user_id == user.pk for seat in room.seats.all())
        if not (is_seated or room.visitors.filter(removed=True, user__in=beside).exists()):
            with suppress(Refused, Busy):
                perform(room.pk, user.pk, Sit(), wait=False)
                return room
    return None


def check_may_start(user: User) -> None:
    capacity.check()
    _check_may_open(user)


def _check_may_open(user: User) -> None:
    if opening.sits_in_too_many_rooms(user):
        raise Refused(Code.TOO_MANY_ROOMS, most=limits.OPEN_ROOMS_A_USER)
    if not limits.NEW_ROOMS.allows(user.pk):
        raise Refused(Code.TOO_MANY_TRIES)
