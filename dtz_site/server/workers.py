"""Celery workers and the sweeper, as threads of the calling process."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from celery.worker import state
from celery.worker.consumer import Consumer
from django.conf import settings

from dtz_site.celery import app, configured_app
from games.table.clock import jobs, sweeper

# The memory broker is polled, by default only once a second.
_POLLING_SECONDS = {
    jobs.TIMEOUTS: 0.05,
    jobs.TABLES: 0.025,
    jobs.THINKING: 0.05,
    jobs.COACHING: 0.05,
    jobs.RESULTS: 0.1,
    jobs.REVIEWS: 0.2,
    jobs.CHORES: 1,
}


class PromptConsumer(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Tries every second. Celery's own waits grow to half a minute, during which tables would stand."""
        while True:
            state.maybe_shutdown()
            try:
                return conn.ensure_connection(max_retries=0)
            except Exception:
                time.sleep(1)


@contextmanager
def background_work(queues: Sequence[str] = jobs.QUEUES) -> Iterator[list[threading.Thread]]:
    """One worker a queue, so that no thinking, settlement or clean-up holds up a timeout or a bot."""
    app.loader.import_default_modules()
    stop = threading.Event()
    threads = [threading.Thread(target=_worker(queue).start, name=queue, daemon=True) for queue in queues]
    threads.append(threading.Thread(target=sweeper.run, args=[stop], name="sweeper", daemon=True))
    for thread in threads:
        thread.start()
    try:
        yield threads
    finally:
        stop.set()
        state.should_stop = 0  # type: ignore[assignment]
        for thread in threads:
            thread.join(timeout=3)


def _worker(queue: str) -> Any:
    # A worker's choice of queues is kept on its app, so each gets an app of its own.
    own_app: Any = configured_app()
    if not settings.REDIS_URL:
        own_app.conf["CELERY_BROKER_TRANSPORT_OPTIONS"] = {"polling_interval": _POLLING_SECONDS[queue]}
    return own_app.WorkController(
        hostname=f"{queue}@dtz",
        queues=[queue],
        pool="solo",
        concurrency=1,
        consumer_cls=PromptConsumer,
        # Celery's event loop is one to a process.
        use_eventloop=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
