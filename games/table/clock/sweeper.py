"""Hands what is due to Celery. Any number may run: every task is idempotent.

A countdown task for each turn would be lost with a killed worker, and stale ones would delay real ones.
"""

import logging
import math
import threading
import time
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from celery import current_app
from django.core.cache import cache as shared_cache
from django.db import close_old_connections
from django.utils import timezone

from games.models import Pulse
from games.table.store.notify import work_is_due

from . import outages
from .jobs import TABLES, TIMEOUTS, Job, due_jobs

logger = logging.getLogger(__name__)

# Someone is watching for a match's next move. Whatever else falls due can wait a little longer.
_MATCHES_EVERY_SECONDS, _ALL_EVERY_SECONDS = 0.1, 0.5
_LOST_AFTER_SECONDS = 2
# A quick job that finds its room locked gives up, so its first repeat comes soon.
_FIRST_REPEAT_SECONDS = {TIMEOUTS: 0.2, TABLES: 0.2}
_SURELY_LOST_AFTER_SECONDS = 60
# The pulse is stamped between sweeps, so a long one would be taken for an outage.
_MOST_A_SWEEP = 50


class _Handed(NamedTuple):
    at: float = -math.inf
    lost_after: float = _LOST_AFTER_SECONDS


class Sweeper:
    def __init__(self) -> None:
        self._handed: dict[Job, _Handed] = {}
        self._stamped_at = self._swept_all_at = -math.inf

    def sweep(self, clock: float, was_woken: bool = False) -> None:
        # Before looking at deadlines, so that a gap is made good first.
        if clock - self._stamped_at >= 1:
            outages.stamp(Pulse.SWEEPER)
            outages.restart_waits_from_the_future()
            self._stamped_at = clock
        sweeps_all = was_woken or clock - self._swept_all_at >= _ALL_EVERY_SECONDS
        due = list(due_jobs(timezone.now(), matches_only=not sweeps_all))
        if sweeps_all:
            self._swept_all_at = clock
            self._handed = {job: self._handed[job] for job in due if job in self._handed}
        wanting = list(self._not_queued(due, clock))
        for job in wanting[:_MOST_A_SWEEP]:
            if job in self._handed or _is_first_to_see(job):
                current_app.send_task(f"games.tasks.{job.task}", job.arguments, queue=job.queue, retry=False)
            if job.task == "clean_up":
                self._handed[job] = _Handed(math.inf)
            elif job in self._handed or job.queue not in _FIRST_REPEAT_SECONDS:
                self._handed[job] = _Handed(clock)
            else:
                self._handed[job] = _Handed(clock, _FIRST_REPEAT_SECONDS[job.queue])
        if len(wanting) > _MOST_A_SWEEP:
            work_is_due.set()

    def _not_queued(self, due: list[Job], clock: float) -> Iterator[Job]:
        is_empty = cache(_is_empty)
        for job in due:
            handed = self._handed.get(job, _Handed())
            age = clock - handed.at
            # A job that is still due is either lost or queued, and it can't be queued if the queue is empty.
            if age > _SURELY_LOST_AFTER_SECONDS or (age > handed.lost_after and is_empty(job.queue)):
                yield job


def _is_first_to_see(job: Job) -> bool:
    """Of all the sweepers. The others only repeat it, or every worker would read the table for every job."""
    return shared_cache.add(f"job:{tuple(job)}".replace(" ", ""), 1, _LOST_AFTER_SECONDS)


def _is_empty(queue: str) -> bool:
    app: Any = current_app
    with app.pool.acquire(block=True) as connection:
        return not connection.default_channel.queue_declare(queue).message_count


def run(stop: threading.Event) -> None:
    sweeper, failing, was_woken = Sweeper(), False, False
    while not stop.is_set():
        work_is_due.clear()
        try:
            sweeper.sweep(time.monotonic(), was_woken)
            failing = False
        except Exception:
            if not failing:
                logger.exception("The sweeper failed, and keeps trying")
            failing = True
        finally:
            close_old_connections()
        was_woken = work_is_due.wait(_MATCHES_EVERY_SECONDS)
