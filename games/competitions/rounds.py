"""Opening a round's tables, and moving on when they finish."""

from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from django.db.models import Exists, F, OuterRef, Q
from django.dispatch import receiver
from django.utils import timezone

from dtz_site.common.db import unhurried
from games import engine
from games.models import Board, Competition, Entrant, Heat, Match, Room
from games.models.match import Absence
from games.refusals import Busy, Refused, refuse_if
from games.table import attendance, capacity, changing, matches, seats, upkeep
from games.table.opening import new_room, room_fields
from games.table.signals import aside_changed, match_settled

from . import seating
from .draw import Lineup
from .entries import knocking_at, live_matches
from .models import changing_competition

Status = Competition.Status


def start_round(competition_id: int, number: int) -> None:
    """By its number, so that a second tap can't start a second round."""
    if number == 1:
        capacity.check()
    refuse_if(_draw_round(competition_id, number))
    advance(competition_id)


def call_off_heat(competition: Competition, heat_id: int) -> None:
    with changing_competition(competition.pk) as locked:
        if locked.status == Status.PLAYING:
            locked.heats.filter(pk=heat_id, round=locked.round).update(called_off=True)
            locked.due_at = timezone.now()
    for match in live_matches(competition).filter(board__heat=heat_id):
        with changing(match.room_id) as table:
            upkeep.call_off(table)


def advance(competition_id: int) -> None:
    """A table at a time, so that other tables move in between. It stays due until all is done."""
    for _step in unhurried(count()):
        competition = Competition.objects.get(pk=competition_id)
        if not _is_due(competition):
            break
        if competition.status == Status.CANCELLED:
            _clear_tables(competition)
        elif not competition.is_between_rounds:
            with changing_competition(competition_id) as competition:
                if _is_due(competition) and competition.status in (Status.PLAYING, Status.FINISHED):
                    _open_one_table(competition, timezone.now())
        elif _is_waiting_for_an_answer(competition):
            _put_off(competition, Competition.BETWEEN_ROUNDS)
        elif _draw_round(competition_id, competition.round + 1):
            _put_off(competition, Competition.PUT_OFF_FOR)
    _close_old_rooms(competition)


def _is_due(competition: Competition) -> bool:
    return (
        Competition.objects.due(timezone.now()).filter(pk=competition.pk, due_at=competition.due_at).exists()
    )


def _is_waiting_for_an_answer(competition: Competition) -> bool:
    """A latecomer's, who would otherwise miss the round. With too few entrants it waits longer anyway."""
    if competition.is_put_off or not (competition.organiser_id and competition.entrants.waiting().exists()):
        return False
    return not seating.obstacle_to_a_round(competition, seating.field_of(competition))


def _put_off(seen: Competition, wait: timedelta) -> None:
    """Once. Then it ends with the rounds that it has, or waits for its organiser."""
    with changing_competition(seen.pk) as competition:
        if not (_is_due(competition) and competition.is_between_rounds and competition.round == seen.round):
            return
        if not competition.is_put_off:
            competition.is_put_off, competition.due_at = True, timezone.now() + wait
            return
        competition.starts_at = competition.due_at = None
        if competition.round:
            competition.status = Status.FINISHED
        elif competition.organiser_id is None:
            competition.status = Status.CANCELLED


def _clear_tables(cancelled: Competition) -> None:
    for match in unhurried(list(live_matches(cancelled))):
        with changing(match.room_id) as table:
            upkeep.call_off(table)
    _unseal(cancelled)
    with changing_competition(cancelled.pk) as competition:
        competition.due_at = None


def _unseal(competition: Competition) -> None:
    Match.objects.filter(board__heat__competition=competition, sealed=True).update(sealed=False)


def _open_one_table(competition: Competition, now: datetime) -> None:
    """If none is due, it sets when to look again, or ends the round."""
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
            if not (settled_at and settled_at <= now < settled_at + Competition.BETWEEN_DEALS):
                _open_board(competition, heats.get(pk=heat_id), played + 1)
                return
            next_deals.append(settled_at + Competition.BETWEEN_DEALS)
    competition.due_at = min(next_deals, default=None)
    if competition.status == Status.PLAYING and not (still_playing or next_deals):
        _end_round(competition, now)


def _end_round(competition: Competition, now: datetime) -> None:
    _unseal(competition)
    competition.deals, competition.status = [], Status.FINISHED
    if competition.round < competition.rounds:
        competition.status, competition.due_at = Status.RESTING, now + Competition.BETWEEN_ROUNDS


def _draw_round(competition_id: int, number: int) -> Refused | None:
    """The draw is worked out with no lock held, and again if the field has changed meanwhile."""
    while True:
        seen = Competition.objects.get(pk=competition_id)
        if not _is_next(seen, number):
            return None
        field = seating.field_of(seen)
        if obstacle := seating.obstacle_to_a_round(seen, field):
            return obstacle
        lineups = seating.lineups(seen, field)
        with changing_competition(competition_id) as competition:
            is_as_seen = _is_next(competition, number) and seating.field_of(competition) == field
            if is_as_seen and not seating.obstacle_to_a_round(competition, field):
                _begin_round(competition, lineups)
                return None


def _is_next(competition: Competition, number: int) -> bool:
    return competition.is_between_rounds and number == competition.round + 1


def _begin_round(competition: Competition, lineups: list[Lineup]) -> None:
    rules = engine.Rules(**room_fields(competition.options)["rules"])
    competition.status, competition.round = Status.PLAYING, competition.round + 1
    competition.deals = [matches.shuffled_hands(rules) for _deal in range(competition.duplicate_deals)]
    competition.due_at, competition.is_put_off = timezone.now(), False
    Heat.objects.bulk_create(
        Heat(competition=competition, round=competition.round, number=number, lineup=lineup)
        for number, lineup in enumerate(lineups, 1)
    )
    competition.entrants.update(picked=None)


def _close_old_rooms(competition: Competition) -> None:
    """That sends the pages that are still on them to their new tables."""
    later_board = Board.objects.filter(heat=OuterRef("heat"), number__gt=OuterRef("number"))
    ended_between_deals = Q(heat__called_off=True) & ~Q(match__ending=Match.Ending.CALLED_OFF)
    old = Board.objects.filter(heat__competition=competition, match__room__status=Room.Status.WAITING)
    if competition.status != Status.CANCELLED:
        old = old.filter(Q(heat__round__lt=competition.round) | Exists(later_board) | ended_between_deals)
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
        table.room.club_id = competition.club_id
        for index, entrant_id in enumerate(heat.lineup):
            if (entrant := entrants.get(entrant_id)) and entrant.user:
                seat = seats.occupy(table, index, entrant.user, name=entrant.name)
                attendance.expect(seat, table.now, missed_the_last=entrant.absent)
            else:
                seats.occupy(table, index, bot=competition.bot)
        table.room.knocking = knocking_at(competition, [seat.user_id for seat in table.seats])
        if duplicate:
            matches.start(table, (number - 1) % table.size, preset=[competition.deals[number - 1]])
        else:
            matches.start(table)
        match = table.live.match
        match.sealed, match.in_statistics = duplicate, not duplicate
    Board.objects.create(heat=heat, number=number, match_id=match.pk)


@receiver(match_settled)
def move_on(match: Match, **_: Any) -> None:
    heat = Heat.objects.filter(boards__match=match).first()
    if heat is None:
        return
    Competition.objects.filter(pk=heat.competition_id).update(
        due_at=timezone.now(), revision=F("revision") + 1
    )
    absences = dict(match.results.values_list("index", "absence"))
    for seat, entrant_id in enumerate(heat.lineup):
        if entrant_id and seat in absences:
            Entrant.objects.filter(pk=entrant_id).update(absent=absences[seat] == Absence.NO_SHOW)


@receiver(aside_changed)
def show_its_table_anew(room: Room, **_: Any) -> None:
    Competition.objects.filter(heats__boards__match__room=room.pk).update(revision=F("revision") + 1)
