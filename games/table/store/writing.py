"""Storing a table. A move's statements are written out: the ORM takes longer to build than to run them."""

from collections.abc import Iterable
from datetime import datetime

from django.db import connections

from games.models import Match, Room
from games.refusals import Busy
from games.table.state import Table

_LOG = (
    'INSERT INTO games_move (match_id, "by", at, number, deal_number, seat, cards) '
    "VALUES (%s, %s, %s, %s, %s, %s, %s)"
)
_MOVE_ON = "UPDATE games_match SET version = %s, due = %s, waiting_since = %s, due_at = %s WHERE id = %s"
_MOVED_ON = {"version", "due", "waiting_since", "due_at"}
_RAISE = "UPDATE games_room SET revision = revision + 1 WHERE id = {} RETURNING revision"
_UNLESS_LOCKED = "(SELECT id FROM games_room WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED)"


def raise_revision(room_id: int, wait: bool) -> int:
    """Also the room's lock, held to the end of the transaction. SQLite has one lock, for every room."""
    connection = connections["default"]
    may_skip = not wait and connection.features.has_select_for_update_skip_locked
    with connection.cursor() as cursor:
        cursor.execute(_RAISE.format(_UNLESS_LOCKED if may_skip else "%s"), [room_id])
        row = cursor.fetchone()
    if row is None:
        raise Busy if Room.objects.filter(pk=room_id).exists() else Room.DoesNotExist
    return int(row[0])


def log_moves(match: Match, by: str, at: datetime, moves: Iterable[tuple[int, int, int, str]]) -> None:
    """Each is its number, its deal's number, its seat and its cards."""
    connection = connections["default"]
    shared = match.pk, str(by), connection.ops.adapt_datetimefield_value(at)
    with connection.cursor() as cursor:
        cursor.executemany(_LOG, [(*shared, *move) for move in moves])


def save_changes(before: Table, after: Table) -> None:
    """Stores the fields that a command changed. The room's revision is stored already."""
    originals = {(type(row), row.id): vars(row) for row in before.changeable_rows()}
    originals[Room, after.room.id] = {**vars(before.room), "revision": after.room.revision}
    for row in after.changeable_rows():
        if (old := originals.get((type(row), row.id))) is None:
            row.save()
        elif vars(row) != old:
            changes = {name: value for name, value in vars(row).items() if value != old[name]}
            if isinstance(row, Match) and changes.keys() <= _MOVED_ON:
                _move_on(row)
            else:
                type(row).objects.filter(pk=row.pk).update(**changes)


def _move_on(match: Match) -> None:
    connection = connections["default"]
    moments = map(connection.ops.adapt_datetimefield_value, (match.waiting_since, match.due_at))
    with connection.cursor() as cursor:
        cursor.execute(_MOVE_ON, [match.version, str(match.due), *moments, match.pk])
