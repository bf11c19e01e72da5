import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from dtz_site import errands
from games.models import Pulse
from games.table.clock import jobs
from tests.support.elsewhere import listening
from tests.support.scenes import client_of

GB = 1024**3


@pytest.fixture
def server(database, settings, tmp_path, monkeypatch):
    """A sound site with a data folder of its own. Set `server.free` to fill its disk."""
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    settings.ALLOWED_HOSTS = ["testserver", "localhost"]
    for role in (Pulse.WEB, Pulse.SWEEPER, *jobs.QUEUES):
        Pulse.objects.create(role=role, at=timezone.now() + timedelta(hours=1))
    usage = shutil.disk_usage(tmp_path)

    class Server:
        free, folder = 20 * GB, settings.DATA_DIR

    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(total=40 * GB, free=Server.free))
    # A child process takes a second to start. The tests with a real site have them.
    monkeypatch.setattr(errands, "run", lambda work, *arguments, seconds: work(*arguments))
    monkeypatch.setattr("dtz_site.backup.age._WORK_FACTOR", 2)
    return Server


@pytest.fixture
def owner(server):
    return client_of(User.objects.create_superuser("admin", password="the owner's own"))


@pytest.fixture
def listener():
    with listening() as started:
        yield started
