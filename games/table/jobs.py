"""Everything that is due, found from indexed columns and named as the Celery task that does it."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from games.models import Competition, Match, Review, Room

from . import outages
from .absence import fallen_silent

TIMEOUTS, TABLES, THINKING, REVIEWS = QUEUES = ("timeouts", "tables", "thinking", "reviews")

_MATCH_TASKS = {
    Match.Due.TIMEOUT.value: ("time_out", TIMEOUTS),
    Match.Due.BOT.value: ("play_bot", TABLES),
    Match.Due.SLOW_BOT.value: ("play_bot", THINKING),
    Match.Due.DEAL.value: ("deal_next", TABLES),
}


class Job(NamedTuple):
    task: str
    queue: str
    arguments: tuple[int | str, ...]
    due_at: datetime | None = None
    """Tells apart two jobs that are otherwise the same."""


def due_jobs(now: datetime) -> Iterator[Job]:
    reachable = outages.reachable_until(now)
    matches = Match.objects.filter(due_at__lte=now).values_list("pk", "room_id", "version", "due", "due_at")
    for match_id, room_id, version, due, due_at in matches:
        if due == Match.Due.SETTLE:
            yield Job("settle", TABLES, (match_id,))
        elif reachable and due_at and due_at <= reachable:
            yield Job(*_MATCH_TASKS[due], (room_id, f"{match_id}:{version}"), due_at)
    if reachable:
        for room_id, due_at in Room.objects.filter(due_at__lte=reachable).values_list("pk", "due_at"):
            yield Job("tend_room", TABLES, (room_id,), due_at)
        for room_id, seen_at in dict(fallen_silent(reachable).values_list("room_id", "seen_at")).items():
            yield Job("mark_away", TABLES, (room_id,), seen_at)
        for pk, due_at in Competition.objects.filter(due_at__lte=reachable).values_list("pk", "due_at"):
            yield Job("advance_competition", TABLES, (pk,), due_at)
    for pk, done in Review.objects.filter(pending=True).values_list("pk", "done"):
        yield Job("review", REVIEWS, (pk, done))
    yield Job("clean_up", TABLES, (), now.replace(minute=0, second=0, microsecond=0))
