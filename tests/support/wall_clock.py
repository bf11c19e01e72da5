"""A wall clock that a test can step, in the processes of a site. Their monotonic clock is left alone."""

import os
import time
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from django.utils import timezone

_FILE = "TEST_CLOCK_FILE"


class WallClock:
    def __init__(self, folder):
        self._path, self.offset = Path(folder, "clock"), 0
        self.setting = {_FILE: str(self._path)}
        self.step(0)

    def step(self, seconds):
        self.offset += seconds
        draft = self._path.with_suffix(".new")
        draft.write_text(str(self.offset))
        draft.replace(self._path)


def follow_the_clock():
    """Before anything else is imported, since some libraries keep a reference to `time.time`."""
    if path := os.environ.get(_FILE):
        real = time.time
        offset_at = lru_cache(maxsize=1)(lambda _tick: int(Path(path).read_text()))
        time.time = lambda: real() + offset_at(time.monotonic() // 0.02)
        timezone.now = lambda: datetime.fromtimestamp(time.time(), UTC)
