"""Thin Celery wrappers. Each may be delivered late or twice: a stale one changes nothing."""

from contextlib import suppress

from celery import shared_task
from django.core.management import call_command

from accounts.guests import delete_unused_guests
from games.competitions import rounds
from games.history import reviews, uploads
from games.models import Match
from games.table import absence, bot_moves, changing, loading, matches, moves, settlement, upkeep
from games.table.refusal import Stale


@shared_task
def time_out(room_id: int, turn: str) -> None:
    with suppress(Stale), changing(room_id) as table:
        moves.time_out(table, turn)


@shared_task
def play_bot(room_id: int, turn: str) -> None:
    with suppress(Stale):
        bot_moves.play_bot(room_id, turn)


@shared_task
def deal_next(room_id: int, turn: str) -> None:
    with suppress(Stale), changing(room_id) as table:
        moves.check_due(table, turn, Match.Due.DEAL)
        matches.deal(table)


@shared_task
def settle(match_id: int) -> None:
    with suppress(Stale):
        settlement.settle(match_id)


@shared_task
def tend_room(room_id: int) -> None:
    with changing(room_id) as table:
        upkeep.tend(table)


@shared_task
def mark_away(room_id: int) -> None:
    # Read before the lock is taken: after a restart hundreds come in a row, and SQLite has only one.
    loading.current(room_id)
    with suppress(Stale), changing(room_id) as table:
        absence.mark_away(table)


@shared_task
def advance_competition(competition_id: int) -> None:
    rounds.advance(competition_id)


@shared_task
def review(review_id: int, done: int) -> None:
    reviews.continue_review(review_id, done)


@shared_task
def clean_up() -> None:
    uploads.delete_old()
    delete_unused_guests()
    call_command("clearsessions")
