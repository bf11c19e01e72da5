"""How a seat's holder attends. Each change has a name here, and is made nowhere else."""

from datetime import datetime, timedelta

from games.models import Seat
from games.models.room import GONE, Attendance

from .state import Table

ABANDONED_AFTER = timedelta(minutes=5)
"""Of running play, in one absence."""
TIMEOUTS_BEFORE_AUTOPLAY = 2


def invite(seat: Seat, now: datetime) -> None:
    _be_away(seat, Attendance.INVITED, now)


def expect(seat: Seat, now: datetime, missed_the_last: bool) -> None:
    _be_away(seat, Attendance.MISSING if missed_the_last else Attendance.EXPECTED, now)


def fall_silent(seat: Seat, last_seen: datetime) -> None:
    if not seat.is_away:
        _be_away(seat, Attendance.SILENT, last_seen)


def leave(seat: Seat, now: datetime) -> None:
    """A match, which a bot plays on."""
    if seat.attendance not in GONE:
        _be_away(seat, Attendance.WITHDRAWN if seat.is_yet_to_come else Attendance.LEFT, now)
    seat.autoplay = True


def come(table: Table, seat: Seat) -> None:
    seat.abandoned_at = abandoned_at(table, seat) if table.playing else None
    seat.attendance, seat.away_since, seat.seen_at = Attendance.HERE.value, None, table.now


def set_autoplay(seat: Seat, on: bool) -> None:
    seat.autoplay, seat.timeouts = on, 0


def time_out(seat: Seat) -> None:
    seat.timeouts += 1
    seat.autoplay = seat.timeouts >= TIMEOUTS_BEFORE_AUTOPLAY


def excuse(table: Table, since: datetime | None = None) -> None:
    """The time from then until now counts against nobody. With None, all of it so far."""
    for seat in table.seats:
        if away_since := seat.away_since:
            seat.away_since = away_since + (table.now - max(since or away_since, away_since))


def begin_match(table: Table) -> None:
    """Someone who slept through a rematch must not hold it up."""
    excuse(table)
    for seat in table.seats:
        seat.autoplay = seat.is_away and table.match is not None


def end_match(seat: Seat) -> None:
    set_autoplay(seat, False)
    seat.abandoned_at = None


def abandoned_at(table: Table, seat: Seat) -> datetime | None:
    """When an absence from the table's match began that has lasted too long."""
    counted_until = table.live.match.stopped_since or table.now
    is_too_long = seat.away_since is not None and counted_until - seat.away_since >= ABANDONED_AFTER
    return seat.abandoned_at or (seat.away_since if is_too_long else None)


def _be_away(seat: Seat, how: Attendance, since: datetime) -> None:
    seat.attendance, seat.away_since = how.value, seat.away_since or since
