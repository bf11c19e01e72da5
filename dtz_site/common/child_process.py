"""Slow work in a child process, so that it never holds the interpreter that serves the tables."""

import multiprocessing
import os
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Answer = TypeVar("Answer")

# A child that is slow to start is kept for this long, since another would be as slow.
_START_SECONDS = 60


class ChildFailed(Exception):
    """The work raised, or the child died or hung."""


class ChildProcess:
    """Started on first use, and again if it dies or hangs. Its work must import without Django's settings."""

    def __init__(self, niceness: int, patience_seconds: float) -> None:
        self._niceness, self._patience_seconds = niceness, patience_seconds
        self._child: tuple[BaseProcess, Connection] | None = None
        self._starts_until = 0.0
        self._is_late = False

    def run(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """Never waits for longer than its patience, even for a child that is still starting."""
        process, pipe = self._child = self._child or self._start()
        answer: Answer
        try:
            if self._is_late:
                self._wait(pipe, 0)
                pipe.recv()
            pipe.send((work, arguments))
            self._wait(pipe, self._patience_seconds)
            answer, fault = pipe.recv()
        except (OSError, EOFError) as failure:
            self._child, self._is_late = None, False
            process.kill()
            process.join()
            pipe.close()
            raise ChildFailed(repr(failure)) from None
        if fault:
            raise ChildFailed(fault)
        return answer

    def _wait(self, pipe: Connection, seconds: float) -> None:
        self._is_late = not pipe.poll(seconds)
        if not self._is_late:
            self._starts_until = 0
        elif time.monotonic() < self._starts_until:
            raise ChildFailed("it is still starting")
        else:
            raise TimeoutError(f"no answer in {self._patience_seconds} s")

    def _start(self) -> tuple[BaseProcess, Connection]:
        # Spawned, because forking a process that has threads can deadlock.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs, self._niceness), daemon=True)
            process.start()
        self._starts_until = time.monotonic() + _START_SECONDS
        return process, ours


def _serve(pipe: Connection, niceness: int) -> None:
    # Ctrl-C reaches the whole process group, and it is the parent that decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipe closes with the parent, however that ends.
    with suppress(EOFError, OSError):
        while True:
            work, arguments = pipe.recv()
            try:
                outcome = work(*arguments), ""
            except Exception:
                outcome = None, traceback.format_exc()
            pipe.send(outcome)
            # Not before the first job, whose imports would then take many seconds on a busy machine.
            os.nice(max(0, niceness - os.nice(0)))
