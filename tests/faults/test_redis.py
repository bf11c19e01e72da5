import subprocess
import sys

import pytest
import redis

from tests.support import services
from tests.support.site import Site, site_environment, wait_until
from tests.support.sockets import Client

pytestmark = pytest.mark.slow

CONNECT = """
import django; django.setup()
from dtz_site.celery import app
app.connection_for_write().ensure_connection(max_retries=0)
"""


def test_two_sites_on_one_redis_listen_on_different_channels(tmp_path):
    with services.started(services.Redis) as server, redis.Redis.from_url(server.url) as onlooker:
        channels = []
        for database in "12":
            (tmp_path / database).mkdir()
            with Site(tmp_path / database, REDIS_URL=server.url[:-1] + database) as site:
                number, (session,) = site.backstage.start_match(["甲", None], ["5S 6S", "7D 8D"])
                with Client(site.url, number, session) as client:
                    channels.append(set(onlooker.pubsub_channels()))
                    client.ask("play", cards="5S")
                    client.until(lambda client=client: len(client.frames) > 2)
            wait_until(lambda: not onlooker.pubsub_channels())
    assert all(any(name.endswith(b"changes") for name in names) for names in channels)
    assert not channels[0] & channels[1]


@pytest.mark.parametrize(
    ("host", "is_trusted", "complaint"),
    [("localhost", True, ""), ("localhost", False, "self-signed"), ("127.0.0.1", True, "mismatch")],
)
def test_celery_checks_the_certificate_of_redis(tmp_path, host, is_trusted, complaint):
    with services.started(services.Redis, tls=True) as server:
        environment = site_environment(
            tmp_path,
            REDIS_URL=server.url.replace("localhost", host),
            DJANGO_SETTINGS_MODULE="dtz_site.settings",
            **({"SSL_CERT_FILE": str(server.certificate)} if is_trusted else {}),
        )
        result = subprocess.run(
            [sys.executable, "-c", CONNECT], env=environment, capture_output=True, text=True
        )
    assert (bool(result.returncode), complaint in result.stderr) == (bool(complaint), True), result.stderr
