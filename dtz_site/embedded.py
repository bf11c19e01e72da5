"""Celery workers and the sweeper as threads of the calling process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery.worker import state

from games.table import sweeper
from games.table.jobs import QUEUES

from .celery import app


@contextmanager
def background_work() -> Iterator[None]:
    """One worker a queue, so that neither a bot's thinking nor a settlement holds up a timeout."""
    app.loader.import_default_modules()
    stop = threading.Event()
    threads = [threading.Thread(target=_worker(queue).start, name=queue, daemon=True) for queue in QUEUES]
    threads.append(threading.Thread(target=sweeper.run, args=[stop], name="sweeper", daemon=True))
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        state.should_stop = 0  # type: ignore[assignment]
        for thread in threads:
            thread.join(timeout=5)


def _worker(queue: str) -> Any:
    # A worker's choice of queues is kept on its app, so each gets an app of its own.
    own_app = type(app)("dtz", set_as_current=False)
    own_app.config_from_object("django.conf:settings", namespace="CELERY")
    return own_app.WorkController(
        hostname=f"{queue}@dtz",
        queues=[queue],
        pool="solo",
        concurrency=1,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
