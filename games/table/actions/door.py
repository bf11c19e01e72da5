"""What every request goes through: a command under its room's lock, or the opening of a room."""

import logging
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from django.db import Error as DatabaseFault

from accounts.models import User
from dtz_site.common import limits
from games import engine
from games.models import DailyDeal, Room
from games.refusals import Code, Refused
from games.table import Table, capacity, changing, opening
from games.table.policy import let_in

logger = logging.getLogger(__name__)


class Command(ABC):
    """A request to change a room. Each is a frozen dataclass of what the player said."""

    is_for_outsiders: ClassVar[bool] = False
    """Whether someone who has neither a seat nor a spectator's place may ask it."""

    @abstractmethod
    def apply(self, table: Table, user_id: int) -> None:
        """Changes the table, or raises Refused."""


def perform(room_id: int, user_id: int, command: Command, until: float = math.inf, wait: bool = True) -> None:
    """Returns once it is committed, or raises Refused. `wait` is that of `changing`.

    After `until`, on the monotonic clock, it is undone and refused: its sender may have given up.
    """
    try:
        _check_in_time(until)
        with changing(room_id, wait) as table:
            if table.member(user_id) is None:
                _check_outsider(table, user_id, command)
            command.apply(table, user_id)
            _check_in_time(until)
    except DatabaseFault as fault:
        logger.error("Could not store %s in room %s: %s", type(command).__name__, room_id, fault)
        # PostgreSQL's own errors have a code. Without one it never answered, and may have committed first.
        never_answered = getattr(fault.__cause__, "sqlstate", "") is None
        raise Refused(Code.NOT_CONFIRMED if never_answered else Code.NOT_SAVED) from fault


def _check_outsider(table: Table, user_id: int, command: Command) -> None:
    if not command.is_for_outsiders:
        raise Refused(Code.NO_SEAT)
    let_in(user_id, table.room.club_id)


def _check_in_time(until: float) -> None:
    if time.monotonic() > until:
        raise Refused(Code.NOT_SAVED)


def open_room(host: User, options: Mapping[str, Any]) -> Room:
    _check_may_open(host)
    return opening.open_room(host, options)


def practise(user: User, options: Mapping[str, Any], level: str, coach: bool = False) -> Room:
    """Goes back to such a match, if one is under way."""
    if under_way := opening.find_practice(user, options, coach):
        return under_way
    check_may_start(user)
    return opening.open_practice(user, options, level, coach)


def play_alone(user: User, options: Mapping[str, Any], level: str, daily: DailyDeal | None = None) -> Room:
    check_may_start(user)
    return opening.open_alone(user, options, level, daily)


def play_on(user: User, record: engine.Record, seat: int, level: str, origin: str) -> Room:
    check_may_start(user)
    return opening.open_continuation(user, record, seat, level, origin)


def check_may_start(user: User) -> None:
    capacity.check()
    _check_may_open(user)


def _check_may_open(user: User) -> None:
    if opening.sits_in_too_many_rooms(user):
        raise Refused(Code.TOO_MANY_ROOMS, most=limits.OPEN_ROOMS_A_USER)
    if not limits.NEW_ROOMS.allows(user.pk):
        raise Refused(Code.TOO_MANY_TRIES)
