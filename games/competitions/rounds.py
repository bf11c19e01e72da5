"""Opening a round's tables, and moving on when they finish."""

from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.transactions import unhurried
from games import chance, engine
from games.models import Board, Competition, Heat, Match, Room
from games.rooms.opening import new_room, room_fields
from games.table import Code, Refused, capacity, changing, matches, seats, upkeep
from games.table.refusal import Busy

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
                raise Refused(Code.NO_ENTRANTS)
            if number == 1:
                capacity.check()
            _draw_round(competition)
    advance(competition_id)


def call_off_heat(competition: Competition, heat_id: int) -> None:
    with changing_competition(competition.pk) as locked:
        if locked.status == Competition.Status.PLAYING:
            locked.heats.filter(pk=heat_id, round=locked.round).update(called_off=True)
            locked.due_at = timezone.now()
    for match in live_matches(competition).filter(board__heat=heat_id):
        with changing(match.room_id) as table:
            upkeep.call_off(table)


def advance(competition_id: int) -> None:
    """A table at a time, so that other tables move in between. It stays due until all is done."""
    for _step in unhurried(count()):
        with changing_competition(competition_id) as competition:
            now = timezone.now()
            if competition.due_at is None or competition.due_at > now:
                break
            if competition.status == Competition.Status.RESTING:
                _draw_round(competition)
            elif not _open_one_table(competition, now):
                break
    _close_old_rooms(competition)


def _open_one_table(competition: Competition, now: datetime) -> bool:
    """Whether one was due. If none was, it sets when to look again, or ends the round."""
    heats = competition.heats.filter(round=competition.round)
    boards = Board.objects.filter(heat__in=heats).order_by("number")
    facts = boards.values_list("heat", "number", "match__settled_at")
    latest = {heat_id: (number, settled_at) for heat_id, number, settled_at in facts}
    still_playing, next_deals = False, []
    for heat_id, called_off in heats.values_list("pk", "called_off"):
        played, settled_at = latest.get(heat_id, (0, None))
        if played and settled_at is None:
            still_playing = True
        elif played < competition.boards_a_round and not called_off:
            if not (settled_at and settled_at <= now < settled_at + BETWEEN_DEALS):
                _open_board(competition, heats.get(pk=heat_id), played + 1)
                return True
            next_deals.append(settled_at + BETWEEN_DEALS)
    competition.due_at = min(next_deals, default=None)
    if competition.status == Competition.Status.PLAYING and not (still_playing or next_deals):
        _end_round(competition, now)
    return False


def _end_round(competition: Competition, now: datetime) -> None:
    Match.objects.filter(board__heat__competition=competition, sealed=True).update(sealed=False)
    competition.deals, competition.status = [], Competition.Status.FINISHED
    if competition.round < competition.rounds:
        competition.status, competition.due_at = Competition.Status.RESTING, now + BETWEEN_ROUNDS


def _draw_round(competition: Competition) -> None:
    entrants = seating.active_entrants(competition)
    if not entrants:
        competition.status, competition.due_at = Competition.Status.FINISHED, None
        return
    rules = engine.Rules(**room_fields(competition.options)["rules"])
    competition.status, competition.round = Competition.Status.PLAYING, competition.round + 1
    competition.deals = [matches.shuffled_hands(rules) for _deal in range(competition.duplicate_deals)]
    competition.due_at = timezone.now()
    Heat.objects.bulk_create(
        Heat(competition=competition, round=competition.round, number=number, lineup=lineup)
        for number, lineup in enumerate(seating.lineups(competition, entrants, chance.dice()), 1)
    )
    competition.entrants.update(picked=None)


def _close_old_rooms(competition: Competition) -> None:
    """That sends the pages that are still on them to their new tables."""
    later_board = Board.objects.filter(heat=OuterRef("heat"), number__gt=OuterRef("number"))
    old = Board.objects.filter(
        Q(heat__round__lt=competition.round) | Exists(later_board),
        heat__competition=competition,
        match__room__status=Room.Status.WAITING,
    )
    for room_id in unhurried(list(old.values_list("match__room", flat=True))):
        with suppress(Busy), changing(room_id, wait=False) as table:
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
        match = table.live.match
        match.sealed, match.in_statistics = duplicate, not duplicate
    Board.objects.create(heat=heat, number=number, match_id=match.pk)
