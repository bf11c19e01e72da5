"""Rooms and matches made through the site's own commands."""

import secrets
from contextlib import contextmanager
from datetime import timedelta
from unittest import mock

from django.utils import timezone

from accounts.models import User
from games import bots, engine, tasks
from games.rooms.opening import new_room
from games.table import changing, loading, matches, moves, outages, seats
from games.table.jobs import due_jobs


def register(nickname, password=None):
    return User.objects.create_user(f"user{secrets.token_hex(6)}", password=password, nickname=nickname)


def seat_everyone(table, people):
    for index, person in enumerate(people):
        seats.occupy(table, index, person, bot="" if person else "easy")


def waiting_room(people, **options):
    """A person of None is a bot."""
    with new_room({"mode": "four_decks", "players": max(2, len(people)), **options}) as table:
        seat_everyone(table, people)
    return table.room


def start_match(people, hands=None, **options):
    """`hands` are those of the first deal. Seat 0 leads."""
    with new_room({"mode": "four_decks", "players": len(people), **options}) as table:
        seat_everyone(table, people)
        matches.start(table, first_leader=0, preset=[hands] if hands else [])
    return table.room


def table_of(room):
    return loading.current(room.pk)


def play(room, *cards):
    """Each text is a move by whoever is to move."""
    for text in cards:
        with changing(room.pk) as table:
            moves.play(table, table.seat_at(table.game.to_move).user_id, table.turn, engine.parse_cards(text))


def run_due():
    """One sweep with the site up, its tasks run in place. Returns their names."""
    outages.stamp("web", gap=timedelta(days=9999))
    jobs = [job for job in due_jobs(timezone.now()) if job.task != "clean_up"]
    for job in jobs:
        getattr(tasks, job.task)(*job.arguments)
    return [job.task for job in jobs]


def play_out(room, level="easy"):
    """To the end of the match, and settles it."""
    while table_of(room).playing:
        with changing(room.pk) as table:
            while table.playing and (seat := table.game.to_move) is not None:
                moves.make_move(
                    table, seat, bots.choose(level, table.game.view(seat), secrets.SystemRandom()), "person"
                )
            if table.playing:
                matches.deal(table)
    tasks.settle(table_of(room).match.pk)


@contextmanager
def later(seconds):
    """Moves the site's clock on."""
    real_now = timezone.now
    with mock.patch.object(timezone, "now", lambda: real_now() + timedelta(seconds=seconds)):
        yield
