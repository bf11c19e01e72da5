import os
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dtz_site.settings")


def configured_app() -> Celery:
    # Celery's own Django support would reconnect to the database for every task.
    new = Celery("dtz", include=["games.tasks"], fixups=[], set_as_current=False)
    new.config_from_object("django.conf:settings", namespace="CELERY")
    return new


@signals.task_postrun.connect
def _release_connection(**_: Any) -> None:
    close_old_connections()


app = configured_app()
# The sweeper enqueues by name from a thread of its own, and only the default app is shared between threads.
app.set_default()
