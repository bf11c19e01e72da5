"""How a table with no host fills up: people before bots, and those here before those away."""

from datetime import datetime, timedelta

from accounts.models import User
from games.models import Seat, Visitor
from games.refusals import Code, Refused

from . import attendance, seats
from .seats import AWAY_AFTER
from .state import Table

# Long enough to go and call the others in a chat.
SEAT_KEPT_FOR = timedelta(minutes=3)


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
    return min((seat.away_since + SEAT_KEPT_FOR for seat in table.holders if seat.away_since), default=None)


def long_away(table: Table) -> list[Seat]:
    """The longest first."""
    since = {seat: seat.away_since for seat in table.holders if seat.away_since}
    return sorted((seat for seat in since if since[seat] + SEAT_KEPT_FOR <= table.now), key=since.__getitem__)


def move_up(table: Table) -> None:
    while True:
        if table.line and index_for_a_person(table) is not None:
            _seat_from_line(table, table.line[0])
        elif next_lapse(table) and (lapsed := long_away(table)):
            seats.vacate(table, lapsed[0])
        else:
            return


def _seat_from_line(table: Table, visitor: Visitor) -> None:
    """Whoever has put their phone down since they asked must not be dealt in unawares."""
    seen_at = Visitor.objects.values_list("seen_at", flat=True).get(pk=visitor.pk)
    seat = seat_person(table, visitor.user_id)
    seat.seen_at = seen_at
    if table.now - seen_at > AWAY_AFTER:
        attendance.fall_silent(seat, seen_at)
