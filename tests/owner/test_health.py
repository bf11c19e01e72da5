"""Faults in our own use of a service, while the service itself answers."""

import json

import pytest

from dtz_site.server.cache_pool import SharedPool
from tests.support import services
from tests.support.selection import thorough
from tests.support.site import dtz_with, run_dtz, wait_until
from tests.support.sockets import fetch

pytestmark = pytest.mark.slow

BREAKS = """
from unittest import mock
mock.patch({!r}, side_effect=TypeError("planted")).start()
"""
CACHE = "dtz_site.server.cache_pool.SharedPool.from_url"


@pytest.fixture(scope="module")
def scaled(tmp_path_factory):
    with services.ScaledSite(tmp_path_factory.mktemp("scaled"), webs=1) as site:
        yield site


def down(site):
    return json.loads(fetch(f"{site.urls[0]}/healthz")[1])["down"]


@pytest.mark.parametrize(
    ("role", "broken", "part"),
    [
        ("web", CACHE, "redis"),
        ("web", "channels_redis.pubsub.RedisPubSubLoopLayer.group_send", "redis"),
        ("web", "accounts.middleware.site_and_phone", "web"),
        thorough("worker", CACHE, "worker"),
        ("worker", "celery.Celery.send_task", "worker"),
    ],
)
def test_healthz_and_the_doctor_fail_when_requests_or_jobs_do(scaled, role, broken, part):
    (process,) = scaled.webs if role == "web" else scaled.workers
    wait_until(lambda: down(scaled) == [])
    with process.replaced_by(dtz_with(f"import django; django.setup(){BREAKS.format(broken)}")):
        scaled.backstage.age_probes(seconds=60)
        wait_until(lambda: down(scaled) == [part] and scaled.backstage.processes_are_alive())
        report = run_dtz(scaled.environment, "doctor", "--url", scaled.urls[0])
        assert down(scaled) == [part]
    assert (report.returncode, f"FAIL  {part}" in report.stdout) == (1, True), report.stdout


def test_the_cache_has_one_pool_whatever_its_options_are():
    one, other = (
        SharedPool.from_url("redis://127.0.0.1:1/0", retry_on_error=[OSError]) for _request in range(2)
    )
    assert one is other
