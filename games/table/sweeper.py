"""Hands what is due to Celery, four times a second. Any number may run: every task is idempotent.

A countdown task for each turn would be lost with a killed worker, and stale ones would delay real ones.
"""

import logging
import math
import threading
import time

from celery import current_app
from django.db import close_old_connections
from django.utils import timezone

from games.models import Pulse

from . import outages
from .jobs import Job, due_jobs

logger = logging.getLogger(__name__)

_INTERVAL_SECONDS = 0.25
_FIRST_RETRY_SECONDS = 4
_LONGEST_RETRY_SECONDS = 60

_woken = threading.Event()


def wake() -> None:
    """Spares the wait if a sweeper runs in this process."""
    _woken.set()


class Sweeper:
    def __init__(self) -> None:
        self._handed: dict[Job, tuple[float, float]] = {}
        self._stamped_at = -math.inf

    def sweep(self, clock: float) -> None:
        # Before looking at deadlines, so that a gap is made good first.
        if clock - self._stamped_at >= 1:
            outages.stamp(Pulse.SWEEPER)
            self._stamped_at = clock
        due = list(due_jobs(timezone.now()))
        self._handed = {job: self._handed[job] for job in due if job in self._handed}
        for job in due:
            # A job that is still due was lost or is queued; ever rarer copies serve both cases.
            again_at, wait = self._handed.get(job, (clock, _FIRST_RETRY_SECONDS))
            if clock >= again_at:
                current_app.send_task(f"games.tasks.{job.task}", job.arguments, queue=job.queue, retry=False)
                once_only = job.task == "clean_up"
                self._handed[job] = (
                    math.inf if once_only else clock + wait,
                    min(2 * wait, _LONGEST_RETRY_SECONDS),
                )

    def start_afresh(self) -> None:
        """After a failure, whatever was queued may be gone."""
        self._handed.clear()


def run(stop: threading.Event) -> None:
    sweeper, failing = Sweeper(), False
    while not stop.is_set():
        _woken.clear()
        try:
            sweeper.sweep(time.monotonic())
            failing = False
        except Exception:
            if not failing:
                logger.exception("The sweeper failed, and keeps trying")
            failing = True
            sweeper.start_afresh()
        finally:
            close_old_connections()
        _woken.wait(_INTERVAL_SECONDS)
