"""`dtz worker`: Celery workers and a sweeper, in the scaled mode."""

import argparse
import logging
import signal
import threading

from dtz_site import startup
from dtz_site.backup.nightly import backed_up_each_night
from dtz_site.cli import Trouble

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(prog="dtz worker", description="Run timeouts, bots and settlements.").parse_args(
        argv
    )
    startup.require_scaled_mode("worker")
    startup.prepare_to_serve()

    from dtz_site.server.workers import background_work

    stopping = threading.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: stopping.set())
    with background_work() as threads, backed_up_each_night():
        logger.info("Working")
        while not stopping.wait(1):
            if dead := [thread.name for thread in threads if not thread.is_alive()]:
                raise Trouble(f"the {dead[0]} thread has died. Start the worker again.")
    return 0
