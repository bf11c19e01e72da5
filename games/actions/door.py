"""What every command goes through: take the room's lock, judge, store, and say what came of it."""

import logging
import math
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from django.db import Error as DatabaseFault

from games.table import Code, Refusal, Refused, Table, changing
from games.table.policy import let_in

logger = logging.getLogger(__name__)


class Command(ABC):
    """A request to change a room. Each is a frozen dataclass of what the player said."""

    is_for_outsiders: ClassVar[bool] = False
    """Whether someone who has neither a seat nor a spectator's place may ask it."""
    stays_in_its_room: ClassVar[bool] = False
    """Whether it touches no row of anything else, and so can share a commit with other rooms' commands."""

    @abstractmethod
    def apply(self, table: Table, user_id: int) -> None:
        """Changes the table, or raises Refused."""


@dataclass(frozen=True)
class Done:
    """The command is committed."""


Outcome = Done | Refusal


def perform(room_id: int, user_id: int, command: Command, until: float = math.inf) -> Outcome:
    """After `until`, on the monotonic clock, it is undone and refused: its sender may have given up."""
    try:
        return attempt(room_id, user_id, command, until, wait=True)
    except DatabaseFault as fault:
        return unsaved(room_id, command, fault)


def attempt(room_id: int, user_id: int, command: Command, until: float, wait: bool) -> Outcome:
    """`perform`, for a caller that answers for the database's faults itself. `wait` is that of `changing`."""
    try:
        _check_in_time(until)
        with changing(room_id, wait) as table:
            if table.member(user_id) is None:
                _check_outsider(table, user_id, command)
            command.apply(table, user_id)
            _check_in_time(until)
    except Refused as refused:
        return refused.refusal
    return Done()


def unsaved(room_id: int, command: Command, fault: DatabaseFault) -> Refusal:
    logger.error("Could not store %s in room %s: %s", type(command).__name__, room_id, fault)
    # PostgreSQL's own errors have a code. Without one it never answered, and may have committed first.
    never_answered = getattr(fault.__cause__, "sqlstate", "") is None
    return Refusal(Code.NOT_CONFIRMED if never_answered else Code.NOT_SAVED)


def _check_outsider(table: Table, user_id: int, command: Command) -> None:
    if not command.is_for_outsiders:
        raise Refused(Code.NO_SEAT)
    let_in(user_id, table.room.club_id)


def _check_in_time(until: float) -> None:
    if time.monotonic() > until:
        raise Refused(Code.NOT_SAVED)
