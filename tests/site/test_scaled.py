import json
import os
import ssl
import time

import pytest
from websockets.exceptions import InvalidStatus

from dtz_site.common import limits
from games import engine
from tests.support import services
from tests.support.faulty_proxy import FaultyProxy
from tests.support.ports import free_port
from tests.support.site import run_dtz, site_environment, wait_until
from tests.support.sockets import Client, fetch, play_to_the_end
from tests.support.visitor import Visitor

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture(scope="module")
def scaled(tmp_path_factory, port):
    settings = {
        "DTZ_PUBLIC_URL": f"https://localhost:{port}",
        "DTZ_TRUSTED_PROXIES": "127.0.0.1",
        "DTZ_METRICS_TOKEN": "sesame",
    }
    with services.ScaledSite(tmp_path_factory.mktemp("scaled"), workers=2, **settings) as site:
        yield site


@pytest.fixture(scope="module")
def tls(scaled, port):
    nginx = services.nginx_for(scaled, scaled.folder, port).start()
    yield ssl.create_default_context(cafile=scaled.folder / "fullchain.pem")
    nginx.stop()


def health(url):
    status, text, _headers = fetch(f"{url}/healthz")
    return status, json.loads(text)["down"]


def test_players_on_two_web_processes_finish_a_match(scaled):
    number, sessions = scaled.backstage.start_match(["甲", "乙", None], max_deals=1)
    with (
        Client(scaled.urls[0], number, sessions[0]) as one,
        Client(scaled.urls[1], number, sessions[1]) as other,
    ):
        play_to_the_end(one, other)
    assert len(wait_until(lambda: scaled.backstage.stored(number)["results"])) == 3
    assert engine.referee(scaled.backstage.stored(number)["record"])["status"] == "finished"
    lines = wait_until(
        lambda: [
            line
            for worker in scaled.workers
            for line in map(json.loads, worker.output().splitlines())
            if "match" in line
        ]
    )
    assert [(line["message"], line["status"]) for line in lines] == [("Match settled", "finished")]


def test_a_newcomer_practises_to_the_result(scaled):
    """Through the pages alone, so that it uses the cache, the layer and the broker as a real site does."""
    wait_until(lambda: health(scaled.urls[0]) == (200, []))
    visitor = Visitor(scaled.urls[0])
    through_the_proxy = {"X-Forwarded-Proto": "https", "Origin": scaled.environment["DTZ_PUBLIC_URL"]}
    number = visitor.go("/rooms/practice/", {}, through_the_proxy).leads_to.split("/")[2]
    with Client(scaled.urls[1], number, visitor.cookies["sessionid"]) as client:
        play_to_the_end(client)
    assert len(wait_until(lambda: scaled.backstage.stored(number)["results"])) == 4
    assert health(scaled.urls[0]) == (200, [])
    assert [each.output() for each in scaled.webs + scaled.workers if "Traceback" in each.output()] == []


def test_limits_are_shared_between_processes(scaled):
    number, (session,) = scaled.backstage.start_match(["甲", None])
    clients = [Client(scaled.urls[0], number, session) for _ in range(limits.SOCKETS_A_USER)]
    with pytest.raises(InvalidStatus):
        Client(scaled.urls[1], number, session)
    for client in clients:
        client.socket.close()


def test_a_match_through_nginx_with_tls_on_an_unusual_port(scaled, tls, port):
    url = f"https://localhost:{port}"
    status, _page, headers = fetch(f"{url}/accounts/login/", context=tls)
    assert (status, "Secure" in headers["Set-Cookie"], "max-age" in headers["Strict-Transport-Security"]) == (
        200,
        True,
        True,
    )
    host = scaled.backstage.guest_session("甲")
    page = fetch(
        f"{url}/rooms/new/",
        host,
        {"Origin": url},
        b"mode=three_decks&players=2&max_deals=1&turn_seconds=0",
        tls,
    )[1]
    number = page.split(f'value="{url}/r/')[1][:6]
    with Client(url, number, host, ssl=tls) as client:
        client.ask("add-bot", level="beginner")
        idle_until = time.monotonic() + float(
            os.environ.get("DTZ_IDLE_SECONDS", services.NGINX_SILENCE_SECONDS + 2)
        )
        client.until(lambda: time.monotonic() > idle_until)
        client.ask("start")
        play_to_the_end(client)


def test_metrics_need_the_token_and_never_pass_the_proxy(scaled, tls, port):
    token = {"Authorization": "Bearer sesame"}
    assert "dtz_live_matches" in fetch(f"{scaled.urls[0]}/metrics", headers=token)[1]
    assert fetch(f"{scaled.urls[0]}/metrics", headers={"Authorization": "Bearer guess"})[0] == 404
    assert fetch(f"https://localhost:{port}/metrics", headers=token, context=tls)[0] == 404


def test_the_doctor_passes_a_sound_site_and_spots_a_proxy_that_drops_the_upgrade(scaled, tls):
    environment = {**scaled.environment, "SSL_CERT_FILE": str(scaled.folder / "fullchain.pem")}
    sound = run_dtz(environment, "doctor")
    assert (sound.returncode, sound.stdout.count("FAIL")) == (0, 0), sound.stdout
    for part in ("redis", "database", "migrations", "web", "worker", "site", "websocket"):
        assert f"ok    {part}: " in sound.stdout
    # The tests' certificate lasts two days.
    assert "warn  certificate: It ends on" in sound.stdout
    proxy = FaultyProxy(scaled.ports[0])
    proxy.blocks_sockets = True
    broken = run_dtz(environment, "doctor", "--url", proxy.url)
    proxy.close()
    assert (broken.returncode, "FAIL  websocket" in broken.stdout) == (1, True)


@pytest.mark.parametrize(
    ("part", "remedy"),
    [("redis", "Start Redis"), ("worker", "Run `dtz worker`"), ("database", "Start PostgreSQL")],
)
def test_healthz_and_the_doctor_name_the_part_that_is_down(scaled, part, remedy):
    processes = {"redis": [scaled.redis], "worker": scaled.workers, "database": [scaled.postgres]}[part]
    wait_until(lambda: health(scaled.urls[0]) == (200, []))
    for process in processes:
        process.kill()
    try:
        wait_until(lambda: health(scaled.urls[0]) == (503, [part]))
        report = run_dtz({**scaled.environment, "DTZ_PUBLIC_URL": ""}, "doctor")
    finally:
        for process in processes:
            process.start()
    assert (report.returncode, f"FAIL  {part}" in report.stdout, remedy in report.stdout) == (1, True, True)
    assert "ok    worker" not in report.stdout
    wait_until(lambda: health(scaled.urls[0]) == (200, []))


def test_the_doctor_spots_missing_migrations_and_web_needs_its_services(tmp_path):
    assert "Run `dtz migrate`" in run_dtz(site_environment(tmp_path), "doctor").stdout
    assert "needs DATABASE_URL and REDIS_URL" in run_dtz(site_environment(tmp_path), "web").stderr
