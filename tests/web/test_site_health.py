import re
import shutil
from datetime import timedelta
from importlib.metadata import version

import pytest
from django.utils import timezone

from accounts.models import User
from dtz_site.backup import automatic
from games import tasks
from games.models import Pulse
from games.table.clock import jobs
from tests.support.scenes import client_of, start_match

GB = 1024**3


@pytest.fixture
def first_page(database, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    settings.ALLOWED_HOSTS = ["testserver", "localhost"]
    for role in (Pulse.WEB, Pulse.SWEEPER, *jobs.QUEUES):
        Pulse.objects.create(role=role, at=timezone.now() + timedelta(hours=1))
    admin, usage = client_of(User.objects.create_superuser("admin")), shutil.disk_usage(tmp_path)

    def read(free=20 * GB, language="en"):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(total=40 * GB, free=free))
        page = admin.get("/admin/", headers={"Accept-Language": language}).text
        panel = page.split('data-testid="site-health">')[1].split("</table>")[0]
        return " ".join(re.sub("<.*?>", " ", panel).split())

    return read


def test_a_sound_site_says_so_with_its_facts(first_page, people, tmp_path):
    start_match(people[:2])
    start_match(people[2:4])
    automatic.add(tmp_path / "backups/nightly-2027-01-01.dtz")
    facts = (
        f"dtz {version('dtz')}",
        "Live tables 2",
        "20.0 GB free of 40.0 GB",
        "2027-01-01.dtz, made 0 minutes",
    )
    page = first_page()
    assert [fact for fact in ("The site is well", *facts) if fact not in page] == []


def test_a_filling_disk_and_a_dead_worker_need_attention(first_page):
    page = first_page(free=3 * GB)
    assert ("needs your attention" in page, "The disk is filling up" in page) == (True, True)
    Pulse.objects.all().delete()
    page = first_page()
    assert ("needs your attention" in page, "no worker has been heard from" in page) == (True, True)
    assert re.findall(r"[a-z]+ [a-z]+ [a-z]+", first_page(free=GB, language="zh")) == []


@pytest.mark.parametrize("queue", jobs.QUEUES)
def test_a_queue_that_runs_no_job_is_named_until_it_runs_its_probe(first_page, queue):
    Pulse.objects.filter(role=queue).update(at=timezone.now() - timedelta(hours=1))
    assert f"jobs are not getting done: {queue} " in first_page()
    (probe,) = (job for job in jobs.due_jobs(timezone.now()) if job.task == "probe")
    assert probe.queue == queue
    tasks.probe(*probe.arguments)
    assert "The site is well" in first_page()


def test_with_no_heartbeat_no_turn_runs_out_so_the_site_is_not_well(first_page, client):
    assert client.get("/healthz").status_code == 200
    Pulse.objects.filter(role=Pulse.WEB).delete()
    assert client.get("/healthz").json()["down"] == ["web"]
