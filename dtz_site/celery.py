import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dtz_site.settings")

app = Celery("dtz", include=["games.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Tables enqueue by name from any thread, and only the default app is shared between threads.
app.set_default()
