"""What follows by itself from any change, or from time passing, so that nobody is ever stuck."""

from datetime import datetime, timedelta

from games.models import Match, Room, Seat

from . import calls, damage, deadlines, hostless_seating, matches, seats, stand_ins, votes
from .state import Table

# Long enough for a host to go and send the link round, or to put the phone down between matches.
HOST_AWAY_LIMIT = timedelta(minutes=3)
IDLE_ROOM_LIMIT = timedelta(hours=12)


def follow_up(table: Table) -> None:
    if table.room.status in (Room.Status.CLOSED, Room.Status.ASIDE):
        return
    if table.fault:
        damage.set_aside(table, table.fault)
        return
    if table.vote:
        votes.count(table, table.vote)
    if _has_come(table, deadlines.pause_ends_at(table)):
        _end_pause(table)
    if table.playing and _has_come(table, _deserted_at(table, table.policy.match_waits_for)):
        dissolve(table)
    if table.playing and _is_forgotten(table):
        dissolve(table)
    stand_ins.return_wanted_seats(table)
    if not table.playing:
        hostless_seating.move_up(table)
    if _has_come(table, _host_lapses_at(table)):
        table.room.host_id = (table.holders.here.people or table.holders.people)[0].user_id
    if _all_want_to_play(table):
        matches.start(table)
    if table.calls:
        calls.end_those_over(table)
    if table.playing:
        deadlines.schedule(table)
    elif _has_come(table, _deserted_at(table, table.policy.stays_empty_for)):
        close(table)
        return
    table.room.due_at = _next_check(table)


def tend(table: Table) -> None:
    """The room's own deadline has come. Unless it was the idle limit, `follow_up` does what is due."""
    only_idle = not table.playing and table.holders.here and _next_lapse(table) is None
    if only_idle and not table.is_aside and _has_come(table, table.room.due_at):
        close(table)


def dissolve(table: Table, ending: Match.Ending = Match.Ending.DISSOLVED) -> None:
    matches.dissolve(table, ending)
    if table.vote:
        votes.count(table, table.vote)


def call_off(table: Table) -> None:
    """For an admin or an organiser: it ends as a vote would end it."""
    if table.is_aside or not damage.is_sound(table):
        damage.write_off(table)
        close(table)
    elif table.playing:
        matches.dissolve(table, Match.Ending.CALLED_OFF)


def close(table: Table) -> None:
    for seat in list(table.seats):
        seats.vacate(table, seat)
    for visitor in list(table.visitors):
        seats.end_visit(table, visitor.user_id)
    table.room.status, table.room.due_at = Room.Status.CLOSED, None


def _end_pause(table: Table) -> None:
    match = table.live.match
    if table.policy.players_may_end:
        match.rated = False
        dissolve(table, Match.Ending.LAPSED)
    else:
        match.paused = False


def _has_come(table: Table, moment: datetime | None) -> bool:
    return moment is not None and moment <= table.now


def _deserted_at(table: Table, patience: timedelta) -> datetime | None:
    keepers = _keepers(table)
    goes_on = table.playing and (not table.policy.players_may_end or (table.live.match.paused and keepers))
    if goes_on or any(not seat.is_away for seat in keepers):
        return None
    return max((seat.away_since + patience for seat in keepers if seat.away_since), default=table.now)


def _keepers(table: Table) -> list[Seat]:
    """For whom the room stays open. An invited bot would wait for ever, so it counts only while it plays."""
    if table.playing and not table.live.match.paused:
        return table.holders
    return [seat for seat in table.holders if seat.is_person or seat.user_id == table.room.host_id]


def _is_forgotten(table: Table) -> bool:
    """No clock moves a lone player's match on, so a page that was left open would keep it for ever."""
    since = table.live.match.waiting_since
    return since is not None and since + IDLE_ROOM_LIMIT <= table.now and table.is_solo


def _next_look_at_solo(table: Table) -> datetime | None:
    """A look that is still to come stands, so that a move need not write to the room."""
    since, planned = table.live.match.waiting_since, table.room.due_at
    if since is None or not table.is_solo:
        return None
    return (
        min(planned, since + IDLE_ROOM_LIMIT) if planned and planned > table.now else since + IDLE_ROOM_LIMIT
    )


def _host_lapses_at(table: Table) -> datetime | None:
    host = table.seat_of(table.room.host_id)
    if host is None:
        has_lent_it = table.visitor(table.room.host_id) and seats.seat_to_take_back(table, table.room.host_id)
        return table.now if table.holders.people and not has_lent_it else None
    if host.away_since is None or table.playing or not table.holders.here.people:
        return None
    return host.away_since + HOST_AWAY_LIMIT


def _next_lapse(table: Table) -> datetime | None:
    return min(filter(None, [_host_lapses_at(table), hostless_seating.next_lapse(table)]), default=None)


def _all_want_to_play(table: Table) -> bool:
    if table.playing or table.free_indexes or not table.holders.here:
        return False
    if table.policy.runs_itself:
        return all(seat.ready and not seat.is_away for seat in table.holders)
    return table.match is not None and table.policy.plays_again and all(seat.ready for seat in table.holders)


def _next_check(table: Table) -> datetime | None:
    if table.playing:
        moments = [
            _deserted_at(table, table.policy.match_waits_for),
            deadlines.pause_ends_at(table),
            table.vote.expires_at if table.vote else None,
            _next_look_at_solo(table),
        ]
    else:
        moments = [
            _deserted_at(table, table.policy.stays_empty_for),
            _next_lapse(table),
            table.now + IDLE_ROOM_LIMIT,
        ]
    return min(filter(None, moments), default=None)
