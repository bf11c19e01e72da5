"""A room whose stored match is unsound is set aside: it keeps its data, and nothing in it moves or falls due.

An admin then brings it back, once the rows or the code are mended, or writes its match off.
"""

import logging

from games.models import Match, Room, Seat

from . import attendance
from .signals import aside_changed, match_settled
from .state import Table
from .store import reading

logger = logging.getLogger(__name__)


def set_aside(table: Table, fault: str) -> None:
    room = table.room
    logger.error("Room %s is set aside, for an admin to look at: %s", room.number, fault)
    room.fault, room.due_at = fault, None
    if room.status != Room.Status.CLOSED:
        room.status = Room.Status.ASIDE
    Match.objects.filter(room_id=room.pk, due_at__isnull=False).update(due_at=None)
    _let_go_of_the_match(table)
    aside_changed.send(Room, room=room)


def is_sound(table: Table) -> bool:
    """Reading a table replays only its last deal. This replays all that is still to be settled."""
    try:
        for match in Match.objects.filter(room_id=table.room.pk, settled_at=None):
            reading.replay_deals(match)
    except reading.DAMAGE:
        return False
    return not table.fault


def bring_back(table: Table) -> bool:
    """Whether its match can be replayed now. A settlement that still fails sets the room aside again."""
    room = table.room
    if not is_sound(table):
        return False
    room.fault = ""
    if room.status == Room.Status.ASIDE:
        in_play = table.match is not None and table.match.status == Match.Status.IN_PROGRESS
        room.status = Room.Status.PLAYING if in_play else Room.Status.WAITING
    if table.match:
        table.match.waiting_since = None
        table.match.due_at = table.now if table.match.due == Match.Due.SETTLE else None
    Match.objects.filter(room_id=room.pk, due=Match.Due.SETTLE).update(due_at=table.now)
    Seat.objects.filter(room_id=room.pk).update(seen_at=table.now)
    attendance.excuse(table)
    aside_changed.send(Room, room=room)
    return True


def write_off(table: Table) -> None:
    """Ends the room's unsettled matches with no result. Their deals and moves stay as they are."""
    for match in Match.objects.filter(room_id=table.room.pk, settled_at=None):
        match.ending, match.rated = Match.Ending.CALLED_OFF, False
        match.ended_at, match.settled_at = match.ended_at or table.now, table.now
        match.due, match.due_at, match.waiting_since = "", None, None
        match.save()
        match_settled.send(Match, match=match, deals=[])
    table.room.fault = ""
    _let_go_of_the_match(table)


def _let_go_of_the_match(table: Table) -> None:
    """Its row was just changed behind the table's back."""
    table.match, table.game, table.vote, table.players = None, None, None, ()
