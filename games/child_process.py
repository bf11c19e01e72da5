"""Slow work in a child process, so that it never holds the interpreter that serves the tables."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

Answer = TypeVar("Answer")

_PATIENCE_SECONDS = 30


class ChildProcess:
    """Started on first use, and again if it dies. What it runs must import without Django's settings."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._pool: ProcessPoolExecutor | None = None

    def run(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        if self._pool is None:
            # Spawned, because forking a process that has threads can deadlock.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(1, context, _settle_in, (self._niceness,))
        try:
            return self._pool.submit(work, *arguments).result(_PATIENCE_SECONDS)
        except BrokenExecutor:
            self._pool = None
            raise


def _settle_in(niceness: int) -> None:
    # Ctrl-C reaches the whole process group, and it is the parent that decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
