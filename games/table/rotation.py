"""Who makes way for those in line after a match, and when each of those will play."""

from games.models import Seat, Visitor

from . import seats
from .state import Table


def next_change(table: Table) -> tuple[Seat, Visitor] | None:
    """Between matches: someone who played the last one, and someone in line who did not, and is there."""
    if not (table.line and table.match and table.outcome):
        return None
    rested = (visitor for visitor in table.line if not table.has_played(visitor.user_id))
    present = (visitor for visitor in rested if table.now - seats.last_seen(visitor) <= seats.AWAY_AFTER)
    return next(zip(_making_way(table), present, strict=False), None)


def matches_to_wait(table: Table) -> list[int | None]:
    """For each in line: 0 if she is in the next match, and None if that is up to the players."""
    open_seats = table.size - len(table.holders)
    changing = {"longest": table.size - 1, "losers": 2 if table.size == 4 else table.size - 1}
    at_a_time = changing.get(table.room.makes_way)
    # Between matches, those who are still in line have missed this turn.
    missed = 0 if table.playing else 1
    return [
        0 if place < open_seats else at_a_time and missed + (place - open_seats) // at_a_time
        for place in range(len(table.line))
    ]


def fills_another_table(table: Table) -> bool:
    return len(table.line) + len(table.holders) >= 2 * table.size


def _making_way(table: Table) -> list[Seat]:
    """The first to go comes first. One always stays, so that the next match waits for a tap."""
    assert table.outcome is not None
    played = {player.user_id: table.outcome.seats[player.index] for player in table.players}
    by_time = sorted(
        (seat for seat in table.holders if seat.user_id in played), key=lambda seat: (seat.since, seat.pk)
    )
    has_losers = len({verdict.won for verdict in table.outcome.seats}) > 1
    if table.room.makes_way == "losers" and has_losers:
        by_place = sorted(by_time, key=lambda seat: -played[seat.user_id].place)
        return [seat for seat in by_place[:-1] if not played[seat.user_id].won]
    return [] if table.room.makes_way == "nobody" else by_time[:-1]
