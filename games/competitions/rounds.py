"""Opening a round's tables, and moving on when they finish."""

from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from games import chance, engine
from games.models import Board, Competition, Heat, Match, Room
from games.rooms.opening import new_room, room_fields
from games.table import Refused, changing, matches, seats, upkeep

from . import seating
from .entries import live_matches
from .locking import changing_competition

BETWEEN_DEALS = timedelta(seconds=15)
BETWEEN_ROUNDS = timedelta(minutes=3)


def start_round(competition_id: int, number: int) -> None:
    """By its number, so that a second tap can't start a second round."""
    with changing_competition(competition_id) as competition:
        can_start = competition.status in (Competition.Status.ENTERING, Competition.Status.RESTING)
        if can_start and number == competition.round + 1:
            if not seating.active_entrants(competition):
                raise Refused(_("Nobody has entered yet."))
            _open_round(competition)


def call_off_heat(competition: Competition, heat_id: int) -> None:
    with changing_competition(competition.pk) as locked:
        if locked.status == Competition.Status.PLAYING:
            locked.heats.filter(pk=heat_id, round=locked.round).update(called_off=True)
            locked.due_at = timezone.now()
    for match in live_matches(competition).filter(board__heat=heat_id):
        with changing(match.room_id) as table:
            upkeep.call_off(table)


def advance(competition_id: int) -> None:
    with changing_competition(competition_id) as competition:
        now = timezone.now()
        if competition.due_at is None or competition.due_at > now:
            return
        competition.due_at = None
        if competition.status == Competition.Status.RESTING:
            _open_round(competition)
        elif competition.status == Competition.Status.PLAYING:
            _advance_heats(competition, now)


def _advance_heats(competition: Competition, now: datetime) -> None:
    still_playing, next_deals = False, []
    for heat in competition.heats.filter(round=competition.round).prefetch_related("boards__match"):
        last = list(heat.boards.all())[-1]
        if last.match.settled_at is None:
            still_playing = True
        elif last.number < competition.boards_a_round and not heat.called_off:
            still_playing = True
            if last.match.settled_at + BETWEEN_DEALS <= now:
                _close_room(last.match.room_id)
                _open_board(competition, heat, last.number + 1)
            else:
                next_deals.append(last.match.settled_at + BETWEEN_DEALS)
    competition.due_at = min(next_deals, default=None)
    if not still_playing:
        Match.objects.filter(board__heat__competition=competition, sealed=True).update(sealed=False)
        competition.deals, competition.status = [], Competition.Status.FINISHED
        if competition.round < competition.rounds:
            competition.status, competition.due_at = Competition.Status.RESTING, now + BETWEEN_ROUNDS


def _open_round(competition: Competition) -> None:
    entrants = seating.active_entrants(competition)
    competition.due_at = None
    if not entrants:
        competition.status = Competition.Status.FINISHED
        return
    # Closing the last round's rooms sends the pages that are still on them to their new tables.
    old_rooms = Room.objects.filter(matches__board__heat__competition=competition, status=Room.Status.WAITING)
    for room_id in old_rooms.values_list("pk", flat=True):
        _close_room(room_id)
    rules = engine.Rules(**room_fields(competition.options)["rules"])
    competition.status, competition.round = Competition.Status.PLAYING, competition.round + 1
    competition.deals = [matches.shuffled_hands(rules) for _deal in range(competition.duplicate_deals)]
    for number, lineup in enumerate(seating.lineups(competition, entrants, chance.dice()), 1):
        heat = Heat.objects.create(
            competition=competition, round=competition.round, number=number, lineup=lineup
        )
        _open_board(competition, heat, 1)
    competition.entrants.update(picked=None)


def _close_room(room_id: int) -> None:
    with changing(room_id) as table:
        upkeep.close(table)


def _open_board(competition: Competition, heat: Heat, number: int) -> None:
    duplicate = bool(competition.duplicate_deals)
    options = {
        **competition.options,
        "random_dealer": True,
        **({"max_deals": 1, "spectators": False} if duplicate else {}),
    }
    entrants = (
        competition.entrants.filter(withdrawn=False).select_related("user").in_bulk(filter(None, heat.lineup))
    )
    with new_room(options) as table:
        table.room.arranged, table.room.series = (
            True,
            [number, competition.duplicate_deals] if duplicate else [],
        )
        for index, entrant_id in enumerate(heat.lineup):
            user = entrants[entrant_id].user if entrant_id in entrants else None
            seat = seats.occupy(table, index, user, bot="" if user else competition.bot)
            if user:
                # Nobody is at the table yet. A bot stands in for whoever does not come.
                seat.name, seat.away_since = entrants[entrant_id].name, table.now
        if duplicate:
            matches.start(table, (number - 1) % table.size, preset=[competition.deals[number - 1]])
        else:
            matches.start(table)
        match = table.live()[0]
        match.sealed, match.in_statistics = duplicate, not duplicate
    Board.objects.create(heat=heat, number=number, match_id=match.pk)
