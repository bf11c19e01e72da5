"""Laying the benchmarks' tables. These run in a `Backstage` process, which shares the site's database."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.guests import create_guest
from games.models import Move, Seat
from games.table import matches
from games.table.opening import new_room
from tests.support import scenes
from tests.support.staging import session_of

Rooms = list[tuple[str, list[str]]]
"""Each one's number, and a session for each of its people."""


@transaction.atomic
def scripted_matches(deals_of_each: list[list[list[str]]]) -> Rooms:
    rooms: Rooms = []
    for deals in deals_of_each:
        people = [create_guest(f"{name}{len(rooms)}") for name in ("二姨", "老周", "小林", "大伯")]
        with new_room({"mode": "four_decks", "players": 4, "cap": 5000, "turn_seconds": 300}) as table:
            scenes.seat_everyone(table, people)
            matches.start(table, 0, deals)
        rooms.append((table.room.number, [session_of(person) for person in people]))
    Seat.objects.update(seen_at=timezone.now())
    return rooms


def moves_stored() -> int:
    return Move.objects.filter(by=Move.By.PERSON).count()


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
