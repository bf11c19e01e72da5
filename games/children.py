"""A pool of processes, none of which outlives its parent."""

import multiprocessing
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection, wait
from threading import Thread


class Children(ProcessPoolExecutor):
    """Use it in a `with`. Leaving that ends them at once, even in a bot that never answers."""

    def __init__(self, jobs: int | None = None) -> None:
        """By default, one a core."""
        context = multiprocessing.get_context("spawn")
        lifeline, self._our_end = context.Pipe(duplex=False)
        super().__init__(jobs, context, initializer=_settle_in, initargs=(lifeline,))

    def __exit__(self, *_: object) -> None:
        self._our_end.close()
        self.shutdown()


def _settle_in(lifeline: Connection) -> None:
    # Ctrl-C reaches the whole process group, and it is the parent that decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a bot prints must not get into the figures.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(0)
