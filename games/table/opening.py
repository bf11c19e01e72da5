"""Opening a room, and finding one by its number."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime, timedelta
from itertools import repeat
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import User
from dtz_site.common import limits
from games import engine
from games.engine.record import seats_that_moved
from games.models import DailyDeal, Match, Room, Seat
from games.models.options import ROOM_OPTIONS

from . import Table, changing, matches, seats
from .policy import Alone, Policy, let_in

_DRAWS_FOR_AN_UNUSED_NUMBER = 5
# Long enough for a host to go and send the link round.
_BOT_WAITS_FOR = timedelta(minutes=3)
_PRACTICE = {"turn_seconds": 0, "card_counter": True}
_ALONE = {"turn_seconds": 0, "public": False, "rated": False, "spectators": False}


def room_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """A room's columns, from one flat set of options. Those left out have their defaults."""
    rules = engine.Rules.among(options).written()
    return {"rules": rules, **{name: options[name] for name in ROOM_OPTIONS if name in options}}


@contextmanager
def new_room(options: Mapping[str, Any]) -> Iterator[Table]:
    """Lends the table of a new room. It closes at once unless the block seats a person."""
    with transaction.atomic(), changing(_numbered_room(room_fields(options)).pk) as table:
        yield table


def open_room(host: User, options: Mapping[str, Any]) -> Room:
    with new_room(options) as table:
        table.room.host_id = seats.occupy(table, 0, host).user_id
    if host.is_bot:
        free_bot(host)
    return table.room


def sits_in_too_many_rooms(user: User) -> bool:
    """For a bot account, rooms that everyone has left don't count: `free_bot` takes it out of those."""
    return _seated_in(user).count() - len(_deserted(user)) >= limits.OPEN_ROOMS_A_USER


def free_bot(bot: User) -> None:
    """Now that it is wanted elsewhere. Waiting rooms go before matches, the longest deserted first."""
    over = _seated_in(bot).count() - limits.OPEN_ROOMS_A_USER
    for number, (is_playing, since, room_id) in enumerate(sorted(_deserted(bot))):
        if number < over or (not is_playing and since < timezone.now() - _BOT_WAITS_FOR):
            with changing(room_id) as table:
                if (seat := table.seat_of(bot.pk)) and not table.holders.here.people:
                    seats.leave(table, seat)


def _seated_in(user: User) -> QuerySet[Room]:
    rooms = Room.objects.filter(Policy.ROOMS, seats__in=Seat.objects.held_by(user.pk), fault="")
    return rooms.exclude(Alone.ROOMS, status=Room.Status.WAITING)


def _deserted(bot: User) -> list[tuple[bool, datetime, int]]:
    """Rooms to which someone invited it: whether each is in play, since when nobody is there, and its id."""
    found = []
    for room in _seated_in(bot).exclude(host=bot).prefetch_related("seats") if bot.is_bot else ():
        absences = [seat.away_since for seat in room.seats.all() if seat.is_person]
        if absences and all(absences):
            found.append((room.status == Room.Status.PLAYING, max(filter(None, absences)), room.pk))
    return found


def open_practice(user: User, options: Mapping[str, Any], level: str, coach: bool = False) -> Room:
    with new_room({**options, **_PRACTICE}) as table:
        seats.occupy(table, 0, user)
        for index in table.free_indexes:
            seats.occupy(table, index, bot=level)
        table.room.coach = Room.Coach.ADVISING.value if coach else ""
        matches.start(table, first_leader=0)
    return table.room


def open_alone(user: User, options: Mapping[str, Any], level: str, daily: DailyDeal | None = None) -> Room:
    """A match for her rank, or her try at the daily deal. While she has one under way, it is that one."""
    purpose = Room.Purpose.DAILY if daily else Room.Purpose.LADDER
    with transaction.atomic():
        # Locks her, so that a second tap finds what the first has made.
        let_in(user.pk)
        mine = Match.objects.filter(players__user=user).select_related("room")
        if match := (
            mine.filter(daily=daily) if daily else mine.in_play().filter(room__purpose=purpose)
        ).first():
            return match.room
        with new_room({**options, **_ALONE}) as table:
            table.room.purpose = purpose.value
            for index in table.free_indexes:
                seats.occupy(table, index, None if index else user, bot=level if index else "")
            matches.start(table, 0 if daily else None, [daily.hands] if daily else ())
            if daily:
                match = table.live.match
                match.daily_id, match.in_statistics, match.ladder = daily.pk, False, ""
    return table.room


def find_practice(user: User, options: Mapping[str, Any], coach: bool = False) -> Room | None:
    """Asking for the coach never leads to a match that still counts."""
    columns = room_fields({**options, **_PRACTICE})
    mine = Room.objects.filter(status=Room.Status.PLAYING, seats__in=Seat.objects.held_by(user.pk), **columns)
    people = Seat.objects.filter(room=OuterRef("pk"), user__isnull=False).exclude(user=user)
    if coach:
        mine = mine.exclude(coach="")
    # A continuation counts toward no statistics.
    return mine.filter(~Exists(people), purpose="", match__in_statistics=True).last()


def open_continuation(user: User, record: engine.Record, seat: int, level: str, origin: str) -> Room:
    """A match against bots that goes on from where `record` stops. `origin` is the key of the whole."""
    # Played through before the lock is taken, since a long record takes seconds.
    log: list[tuple[int, int, str]] = []
    for number, (deal, game) in enumerate(zip(record.deals, record.ends(), strict=True), 1):
        log += zip(repeat(number), seats_that_moved(game), map(engine.format_cards, deal.moves))
    hands = [[engine.format_cards(hand) for hand in deal.hands] for deal in record.deals]
    with new_room({**asdict(record.rules), **_PRACTICE}) as table:
        for index in table.free_indexes:
            seats.occupy(table, index, user if index == seat else None, bot="" if index == seat else level)
        matches.start(table, record.first_leader, preset=hands)
        matches.skip_to(table, game, log)
        table.live.match.origin = [origin, len(record.deals), len(record.deals[-1].moves)]
    return table.room


def find_room(number: str) -> Room | None:
    """A closed room's number can be drawn again; the newest room has it."""
    return Room.objects.filter(number=number).order_by("-id").first()


def _numbered_room(columns: dict[str, Any]) -> Room:
    draws = 0
    while True:
        number, draws = str(100_000 + secrets.randbelow(900_000)), draws + 1
        if draws <= _DRAWS_FOR_AN_UNUSED_NUMBER and find_room(number):
            continue
        try:
            with transaction.atomic():
                return Room.objects.create(number=number, **columns)
        except IntegrityError:
            if find_room(number) is None:
                raise
