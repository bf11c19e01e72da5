"""What a live match waits for next, and until when. Derived afresh after every change."""

from datetime import datetime, timedelta

from django.conf import settings

from games.models import Match, Seat
from games.models.room import Attendance
from games.teacher.asking import has_a_choice

from . import attendance
from .state import Table

SHEET_SECONDS = 45
AUTOPLAY_LEVEL = "normal"
_MISSING = Attendance.MISSING.value
# A bot that leads waits longer, so that the trick before can be read.
_LEAD_PAUSE = 1.8


def level_of(seat: Seat) -> str:
    return seat.bot or AUTOPLAY_LEVEL


def clocks_stopped(table: Table) -> bool:
    voting = table.vote is not None and not table.vote.is_a_request
    return table.live.match.paused or voting or (not table.holders.here and table.policy.waits_for_people)


def turn_seconds(table: Table) -> int:
    """0 for no clock."""
    return 0 if table.room.coach else table.live.match.turn_seconds


def pause_ends_at(table: Table) -> datetime | None:
    match = table.match
    if match is None or not match.paused:
        return None
    return (match.stopped_since or table.now) + table.policy.longest_pause


def still_reading(table: Table) -> list[Seat]:
    """Whom the next deal waits for. Those on autoplay count only if nobody else is there."""
    people = table.holders.here.people
    readers = [seat for seat in people if not seat.autoplay] or people
    return [seat for seat in readers if not seat.ready]


def schedule(table: Table) -> None:
    match = table.live.match
    match.due, match.due_at = "", None
    if clocks_stopped(table):
        match.waiting_since, match.stopped_since = None, match.stopped_since or table.now
        return
    if stopped_since := match.stopped_since:
        match.stopped_since = None
        attendance.excuse(table, stopped_since)
    match.waiting_since = match.waiting_since or table.now
    if wait := _next_wait(table):
        match.due, match.due_at = wait[0].value, match.waiting_since + timedelta(seconds=wait[1])


def _next_wait(table: Table) -> tuple[Match.Due, float] | None:
    match, game = table.live
    seat = table.seat_at(game.to_move)
    if seat is None:
        if not still_reading(table):
            return Match.Due.DEAL, 0
        return None if table.is_solo else (Match.Due.DEAL, SHEET_SECONDS)
    if seat.bot or seat.autoplay or seat.attendance == _MISSING:
        leads = game.current is not None and not game.current.trick
        kind = Match.Due.SLOW_BOT if seat.bot == "hard" else Match.Due.BOT
        return kind, settings.BOT_DELAY * (_LEAD_PAUSE if leads else 1)
    if table.room.coach and match.counsel.get("turn") != table.turn and has_a_choice(game.view(seat.index)):
        return Match.Due.COUNSEL, 0
    if seat.away_since and (grace := table.policy.bot_stands_in_after):
        grace_left = seat.away_since + grace - (match.waiting_since or table.now)
        return Match.Due.BOT, max(settings.BOT_DELAY, grace_left.total_seconds())
    return (Match.Due.TIMEOUT, seconds) if (seconds := turn_seconds(table)) else None
