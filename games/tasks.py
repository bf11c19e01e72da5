"""Thin Celery wrappers. Each may be delivered late or twice: a stale one changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from celery import shared_task
from django.db import Error as DatabaseFault

from accounts import phones
from accounts.guests import delete_unused_guests
from games.clubs import appointments, claims
from games.competitions import rounds
from games.history import reviews, uploads
from games.models import Match, Pulse
from games.table import Table, changing, matches, moves, seats, settlement, upkeep
from games.table.actions import chatting
from games.table.clock import work
from games.table.clock.work import work_on


def _change(room_id: int, command: Callable[[Table], None]) -> None:
    def work() -> None:
        with changing(room_id, wait=False) as table:
            command(table)

    work_on(room_id, work)


@shared_task
def time_out(room_id: int, turn: str) -> None:
    _change(room_id, partial(moves.time_out, turn=turn))


@shared_task
def play_bot(room_id: int, turn: str) -> None:
    work_on(room_id, partial(work.play_bot, room_id, turn))


@shared_task
def counsel(room_id: int, turn: str) -> None:
    work_on(room_id, partial(work.give_counsel, room_id, turn))


@shared_task
def deal_next(room_id: int, turn: str) -> None:
    def deal(table: Table) -> None:
        moves.check_due(table, turn, Match.Due.DEAL)
        matches.deal(table)

    _change(room_id, deal)


@shared_task
def settle(match_id: int) -> None:
    room_id = Match.objects.values_list("room_id", flat=True).get(pk=match_id)
    work_on(room_id, partial(settlement.settle, match_id))


@shared_task
def tend_room(room_id: int) -> None:
    _change(room_id, upkeep.tend)


@shared_task
def mark_away(room_id: int) -> None:
    _change(room_id, seats.mark_away)


@shared_task
def advance_competition(competition_id: int) -> None:
    rounds.advance(competition_id)


@shared_task
def review(review_id: int, done: int) -> None:
    reviews.continue_review(review_id, done)


@shared_task
def probe(queue: str) -> None:
    # Health names the database itself.
    with suppress(DatabaseFault):
        Pulse.note(queue)


@shared_task
def clean_up() -> None:
    uploads.delete_old()
    chatting.delete_old_chat()
    claims.delete_old()
    appointments.delete_past()
    phones.delete_lapsed()
    delete_unused_guests()
