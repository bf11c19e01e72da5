"""Slow work in a child process, so that it never holds the interpreter that serves the tables."""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Answer = TypeVar("Answer")

# The first job also has the child's imports to wait for.
_START_SECONDS = 20


class ChildFailed(Exception):
    """The work raised, or the child died or hung."""


class ChildProcess:
    """Started on first use, and again if it dies or hangs. Its work must import without Django's settings."""

    def __init__(self, niceness: int, patience_seconds: float) -> None:
        self._niceness, self._patience_seconds = niceness, patience_seconds
        self._child: tuple[BaseProcess, Connection] | None = None

    def run(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        patience = self._patience_seconds + (0 if self._child else _START_SECONDS)
        process, pipe = self._child = self._child or self._start()
        answer: Answer
        try:
            pipe.send((work, arguments))
            if not pipe.poll(patience):
                raise TimeoutError(f"no answer in {patience} s")
            answer, fault = pipe.recv()
        except (OSError, EOFError) as failure:
            self._child = None
            process.kill()
            process.join()
            pipe.close()
            raise ChildFailed(repr(failure)) from None
        if fault:
            raise ChildFailed(fault)
        return answer

    def _start(self) -> tuple[BaseProcess, Connection]:
        # Spawned, because forking a process that has threads can deadlock.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs, self._niceness), daemon=True)
            process.start()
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
