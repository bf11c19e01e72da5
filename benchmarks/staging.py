"""Laying the benchmarks' tables. These run in a `Backstage` process, which shares the site's database."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from accounts.guests import create_guest
from games.history.reviews import request_review
from games.models import Match, Move, Review, Seat
from games.rooms.opening import new_room
from games.table import attendance, changing, matches
from tests.support import scenes
from tests.support.staging import session_of, start_match

_SCRIPTED_CLOCK = 300

Rooms = list[tuple[str, list[str]]]
"""Each one's number, and a session for each of its people."""


@transaction.atomic
def scripted_matches(deals_of_each: list[list[list[str]]]) -> Rooms:
    rooms: Rooms = []
    for deals in deals_of_each:
        people = [create_guest(f"{name}{len(rooms)}") for name in ("二姨", "老周", "小林", "大伯")]
        with new_room(
            {"mode": "four_decks", "players": 4, "cap": 5000, "turn_seconds": _SCRIPTED_CLOCK}
        ) as table:
            scenes.seat_everyone(table, people)
            matches.start(table, 0, deals)
        rooms.append((table.room.number, [session_of(person) for person in people]))
    Seat.objects.filter(room__public=False).update(seen_at=timezone.now())
    return rooms


def hard_bot_tables(count: int) -> Rooms:
    """Bots play only while someone is there, so each table has one person, on autoplay."""
    rooms = []
    for _table in range(count):
        person = create_guest("看客")
        room = scenes.start_match([person, "hard", "hard", "hard"], cap=5000)
        with changing(room.pk) as table:
            attendance.set_autoplay(table.seats[0], True)
        rooms.append((room.number, [session_of(person)]))
    return rooms


def request_reviews(count: int) -> None:
    people = [create_guest(f"复盘{number}") for number in range(4)]
    for number in range(count):
        if number % len(people) == 0:
            room = scenes.start_match(people, max_deals=2)
            scenes.play_out(room)
        request_review(Match.objects.get(room=room), people[number % len(people)].pk)


def thinking_done() -> tuple[int, int]:
    """Moves made by bots, and decisions reviewed."""
    return Move.objects.filter(by=Move.By.BOT).count(), Review.objects.aggregate(all=Sum("done"))["all"]


def idle_tables(count: int) -> Rooms:
    return [start_match(list("甲乙丙丁"), turn_seconds=5) for _table in range(count)]


@transaction.atomic
def public_rooms(count: int) -> None:
    for number in range(count):
        scenes.waiting_room([create_guest(f"房主{number}")], players=2 + number % 3, public=True)
    # The hosts count as present, though they have no socket.
    Seat.objects.update(seen_at=timezone.now() + timedelta(hours=1))


def lobby_watchers(count: int) -> list[str]:
    """Returns their sessions."""
    return [session_of(create_guest(f"过客{number}")) for number in range(count)]


def moves_stored() -> int:
    """At the scripted tables."""
    return Move.objects.filter(by=Move.By.PERSON, match__turn_seconds=_SCRIPTED_CLOCK).count()


@transaction.atomic
def ready_rooms(count: int) -> Rooms:
    rooms = []
    for number in range(count):
        people = [create_guest(f"{name}{number}") for name in "甲乙丙丁"]
        with new_room({"mode": "four_decks", "players": 4, "turn_seconds": 120}) as table:
            scenes.seat_everyone(table, people)
            for seat in table.seats:
                seat.ready = True
        rooms.append((table.room.number, [session_of(person) for person in people]))
    # They count as present until their turn comes to connect.
    Seat.objects.update(seen_at=timezone.now() + timedelta(minutes=2))
    return rooms
