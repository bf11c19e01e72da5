"""How a table with no host fills up: people before bots, and those here before those away."""

from datetime import datetime
from operator import attrgetter

from accounts.models import User
from games.models import Seat, Visitor
from games.refusals import Code, Refused

from . import rotation, seats
from .state import Table


def index_for_a_person(table: Table) -> int | None:
    bots = [seat.index for seat in table.seats if seat.bot] if table.policy.runs_itself else []
    return next(iter(table.free_indexes or bots), None)


def seat_person(table: Table, user_id: int) -> Seat:
    index = index_for_a_person(table)
    assert index is not None
    user = User.objects.get(pk=user_id)
    if user.is_bot:
        raise Refused(Code.NOT_INVITED)
    if bot := table.seat_at(index):
        seats.vacate(table, bot)
    return seats.occupy(table, index, user)


def next_lapse(table: Table) -> datetime | None:
    """An absent person keeps their seat for as long as that keeps nobody from playing."""
    if not table.policy.runs_itself or table.playing or table.free_indexes:
        return None
    if not (table.line or any(seat.ready for seat in table.holders.here)):
        return None
    return min(
        (seat.away_since + seats.SEAT_KEPT_FOR for seat in table.holders if seat.away_since), default=None
    )


def long_away(table: Table) -> list[Seat]:
    """The longest first."""
    away = [seat for seat in table.holders if seats.is_long_away(table, seat)]
    return sorted(away, key=attrgetter("away_since"))


def move_up(table: Table) -> None:
    while True:
        if table.line and index_for_a_person(table) is not None:
            _seat_from_line(table, table.line[0])
        elif next_lapse(table) and (lapsed := long_away(table)):
            seats.vacate(table, lapsed[0])
        elif change := rotation.next_change(table):
            _change_places(table, *change)
        else:
            return


def _seat_from_line(table: Table, visitor: Visitor) -> None:
    seen_at = seats.last_seen(visitor)
    seats.note_silence(table, seat_person(table, visitor.user_id), seen_at)


def _change_places(table: Table, seat: Seat, visitor: Visitor) -> None:
    assert seat.user_id is not None
    seats.vacate(table, seat)
    resting = seats.add_visitor(table, seat.user_id, seat.name)
    resting.in_line_since = None if seat.is_away else table.now
    _seat_from_line(table, visitor)
    # She has been watching, and has the result to read too.
    seats.seat_held_by(table, visitor.user_id).at_result = True
