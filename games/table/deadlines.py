"""What a live match waits for next, and until when. Derived afresh after every change."""

from datetime import timedelta

from django.conf import settings

from games.models import Match, Seat, Vote

from .state import Table

SHEET_SECONDS = 45
AUTOPLAY_LEVEL = "normal"
# A bot that leads waits longer, so that the trick before can be read.
_LEAD_PAUSE = 1.8


def level_of(seat: Seat) -> str:
    return seat.bot or AUTOPLAY_LEVEL


def clocks_stopped(table: Table) -> bool:
    # A stranger's request for a seat must not be able to hold up the game.
    voting = table.vote is not None and table.vote.kind != Vote.Kind.CLAIM
    return table.live()[0].paused or voting or not table.present


def schedule(table: Table) -> None:
    match = table.live()[0]
    match.due, match.due_at = "", None
    if clocks_stopped(table):
        match.waiting_since = None
        return
    match.waiting_since = match.waiting_since or table.now
    if wait := _next_wait(table):
        match.due, match.due_at = wait[0].value, match.waiting_since + timedelta(seconds=wait[1])


def _next_wait(table: Table) -> tuple[Match.Due, float] | None:
    match, game = table.live()
    seat = table.seat_at(game.to_move)
    if seat is None:
        readers = [other for other in table.present if not other.autoplay] or table.present
        return Match.Due.DEAL, 0 if all(reader.ready for reader in readers) else SHEET_SECONDS
    if seat.bot or seat.autoplay:
        leads = game.current is not None and game.current.table is None
        kind = Match.Due.SLOW_BOT if seat.bot == "hard" else Match.Due.BOT
        return kind, settings.BOT_DELAY * (_LEAD_PAUSE if leads else 1)
    return (Match.Due.TIMEOUT, match.turn_seconds) if match.turn_seconds else None
