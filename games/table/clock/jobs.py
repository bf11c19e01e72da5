"""Everything that is due, found from indexed columns and named as the Celery task that does it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from games.models import Competition, Match, Pulse, Review, Room
from games.models.match import turn_name
from games.table import seats

from . import outages

# Whatever can be slow, or can wait for a row outside its own room, stays out of the first two.
QUEUES = ("timeouts", "tables", "thinking", "coaching", "results", "reviews", "chores")
TIMEOUTS, TABLES, THINKING, COACHING, RESULTS, REVIEWS, CHORES = QUEUES

_PROBE_EVERY = timedelta(seconds=10)
# When a crowd drops off at once, its rooms take turns, newest first, and the tables that play on don't wait.
_MOST_DEADLINES, _MOST_SILENCES = 20, 40
_MATCH_TASKS = {
    Match.Due.TIMEOUT.value: ("time_out", TIMEOUTS),
    Match.Due.BOT.value: ("play_bot", TABLES),
    Match.Due.SLOW_BOT.value: ("play_bot", THINKING),
    Match.Due.COUNSEL.value: ("counsel", COACHING),
    Match.Due.DEAL.value: ("deal_next", TABLES),
}


class Job(NamedTuple):
    task: str
    queue: str
    arguments: tuple[int | str, ...]
    due_at: datetime | None = None
    """Tells apart two jobs that are otherwise the same."""


def due_jobs(now: datetime, matches_only: bool = False) -> Iterator[Job]:
    matches = Match.objects.filter(due_at__lte=now).values_list(
        "pk", "room_id", "version", "undos", "due", "due_at"
    )
    if matches_only and not matches:
        return
    reachable = outages.reachable_until(now)
    for match_id, room_id, version, undos, due, due_at in matches:
        if due == Match.Due.SETTLE:
            yield Job("settle", RESULTS, (match_id,))
        elif reachable and due_at and due_at <= reachable and due in _MATCH_TASKS:
            yield Job(*_MATCH_TASKS[due], (room_id, turn_name(match_id, version, undos)), due_at)
    if matches_only:
        return
    yield from _probes(now)
    if reachable:
        rooms = Room.objects.filter(due_at__lte=reachable).order_by("-due_at")
        for room_id, due_at in rooms.values_list("pk", "due_at")[:_MOST_DEADLINES]:
            yield Job("tend_room", TABLES, (room_id,), due_at)
        for room_id, seen_at in _silences(reachable).items():
            yield Job("mark_away", TABLES, (room_id,), seen_at)
        for pk, due_at in Competition.objects.due(reachable).values_list("pk", "due_at"):
            yield Job("advance_competition", RESULTS, (pk,), due_at)
    for pk, done in Review.objects.filter(pending=True).values_list("pk", "done"):
        yield Job("review", REVIEWS, (pk, done))
    yield Job("clean_up", CHORES, (), now.replace(minute=0, second=0, microsecond=0))


def _probes(now: datetime) -> Iterator[Job]:
    """So that health can tell a queue that has no work from one that does none."""
    last_run = dict(Pulse.objects.values_list("role", "at"))
    for queue in QUEUES:
        if queue not in last_run or now - last_run[queue] >= _PROBE_EVERY:
            yield Job("probe", queue, (queue,), last_run.get(queue))


def _silences(now: datetime) -> dict[int, datetime]:
    """The rooms in which someone has fallen silent."""
    spectators = seats.silent_spectators(now - seats.SPECTATOR_GONE_AFTER)
    return {
        room_id: seen_at
        for silent in (spectators, seats.fallen_silent(now))
        for room_id, seen_at in silent.order_by("-seen_at").values_list("room_id", "seen_at")[:_MOST_SILENCES]
    }
