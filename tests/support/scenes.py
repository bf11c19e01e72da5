"""Rooms and matches made through the site's own commands."""

import json
import secrets
import time
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone, translation

from accounts.models import User
from games import bots, chance, engine, tasks
from games.clubs import membership, tables
from games.clubs.forms import TableOptionsForm
from games.live import protocol
from games.models import Match, Seat
from games.models.options import STANDARD
from games.refusals import Busy, Refused
from games.table import attendance, changing, matches, moves, seats
from games.table.clock import outages
from games.table.clock.jobs import due_jobs
from games.table.opening import new_room
from games.table.store import loading


def empty_the_site(wholly=False):
    """`wholly` is as a restore finds it: with no permissions either, and with ids that start over."""
    kept = set() if wholly else {"auth_permission", "django_content_type"}
    with transaction.atomic(), connection.cursor() as cursor:
        for table in set(connection.introspection.django_table_names()) - kept:
            cursor.execute(f"DELETE FROM {table}")
        if wholly and connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence")
    loading._tables.clear()
    cache.clear()


def register(nickname, password=None):
    return User.objects.create_user(f"user{secrets.token_hex(6)}", password=password, nickname=nickname)


def seat_everyone(table, people):
    for index, person in enumerate(people):
        if isinstance(person, User):
            seats.occupy(table, index, person)
        else:
            seats.occupy(table, index, bot=person or "normal")


def waiting_room(people, **options):
    """A person of None is a normal bot, and a level is a bot of that level."""
    with new_room({"mode": "four_decks", "players": max(2, len(people)), **options}) as table:
        seat_everyone(table, people)
    return table.room


def start_match(people, hands=None, first_leader=0, **options):
    """`hands` are those of the first deal."""
    with new_room({"mode": "four_decks", "players": len(people), **options}) as table:
        seat_everyone(table, people)
        matches.start(table, first_leader, preset=[hands] if hands else [])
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
    jobs = [job for job in due_jobs(timezone.now()) if job.task not in ("probe", "clean_up")]
    for job in jobs:
        getattr(tasks, job.task)(*job.arguments)
    return [job.task for job in jobs]


def play_out(room, level="easy"):
    """To the end of the match, and settles it."""
    while table_of(room).playing:
        with changing(room.pk) as table:
            while table.playing and (seat := table.game.to_move) is not None:
                moves.make_move(
                    table, seat, bots.choose(level, table.game.view(seat), chance.dice()), "person"
                )
            if table.playing:
                matches.deal(table)
    tasks.settle(table_of(room).match.pk)


def real_now():
    return datetime.now(UTC)


@contextmanager
def later(seconds):
    """Moves the site's clock on."""
    with mock.patch.object(timezone, "now", side_effect=lambda: real_now() + timedelta(seconds=seconds)):
        yield


def client_of(user):
    client = Client()
    if user:
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def ask(room, user, action, **fields):
    """As the person's page would. Returns the reply."""
    table = table_of(room)
    message = protocol.read(json.dumps({"action": action, "version": table.turn, **fields}), time.monotonic())
    # As the server does, it asks again while the room is locked.
    while True:
        with translation.override("en"), suppress(Busy):
            return protocol.respond(message, table, user.pk)


@contextmanager
def refused(code):
    with pytest.raises(Refused) as caught:
        yield
    assert caught.value.code == code


def make_absent(room, index, seconds):
    """As if the seat had last been heard from that long ago."""
    with changing(room.pk) as table:
        seat = table.seat_at(index)
        seat.seen_at = table.now - timedelta(seconds=seconds)
        attendance.fall_silent(seat, seat.seen_at)
        seat.away_since = seat.seen_at


def pass_time(seconds):
    """Does what would be due then, while everyone who is here stays here."""
    with later(seconds):
        Seat.objects.filter(away_since=None).update(seen_at=timezone.now())
        return run_due()


def quick_match(people, winner=0, **options):
    """A settled one-deal match in which the seats go out in order, starting from `winner`."""
    ranks = ["5S", "6S", "7S", "8S"][: len(people)]
    hands = [f"{rank} {rank}" if seat != winner else "2S" for seat, rank in enumerate(ranks)]
    room = start_match(people, hands, first_leader=winner, max_deals=1, **options)
    play_out(room)
    return Match.objects.get(room=room)


def found_club(founder, *others, name="周家", **options):
    """With one rule set: a one-deal match for two, unless the options say otherwise."""
    chosen = {**STANDARD, "players": 2, "max_deals": 1, **options}
    kept = {option: value for option, value in chosen.items() if option in TableOptionsForm.OFFERS}
    club = membership.found(founder, name, kept, "Asia/Shanghai")
    for other in others:
        membership.join(club.pk, other)
    club.refresh_from_db()
    return club


def tap(club, user, rule_set=0):
    """The room that one tap on the club's page leads to."""
    return tables.play(user, club.rule_sets.all()[rule_set])


def club_match(club, people, hands=None, level="easy"):
    """A settled match of the club's first rule set. The first of the people leads."""
    with mock.patch.object(matches, "shuffled_hands", return_value=hands) if hands else nullcontext():
        room = [tap(club, person) for person in people][-1]
    play_out(room, level)
    match = Match.objects.get(pk=table_of(room).match.pk)
    for person in people:
        ask(room, person, "leave")
    return match
