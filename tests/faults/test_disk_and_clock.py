import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from dtz_site.common import limits
from games.refusals import Code
from tests.support.site import Site, run_dtz, site_environment, wait_until
from tests.support.sockets import Client, fetch
from tests.support.visitor import Visitor
from tests.support.wall_clock import WallClock

pytestmark = pytest.mark.slow

HANDS = ["5S 6S 9D", "7D 8D 8C"]


def down(site):
    return json.loads(fetch(f"{site.url}/healthz")[1])["down"]


def test_on_a_full_disk_everyone_can_still_look_and_nothing_claims_to_be_saved(tmp_path):
    with Site(tmp_path) as site:
        number, (here, away) = site.backstage.start_match(["甲", "久违的"], HANDS)
        site.backstage.make_absent(number, 1, 30)
        site.backstage.last_seen("久违的", days_ago=2)
        with Client(site.url, number, here) as client:
            with site.on_a_full_disk():
                assert client.ask("play", cards="5S")["code"] == Code.NOT_SAVED
                assert (client.hand, site.backstage.stored(number)["moves"]) == (["5S", "6S", "9D"], [])
                for path in (
                    "/",
                    "/rules/",
                    "/history/",
                    "/accounts/profile/",
                    f"/r/{number}/",
                    f"/r/{number}/poll/",
                ):
                    assert fetch(site.url + path, away)[0] == 200, path
                for _socket in range(limits.SOCKETS_A_USER - 1):
                    with Client(site.url, number, away) as looking:
                        assert sorted(looking.hand) == ["7D", "8C", "8D"]
                refused = Visitor(site.url, away).go("/accounts/profile/", {"nickname": "新名字"})
                assert (refused.status, "save its data" in refused.text) == (503, True)
                assert down(site) == ["disk"]
                verdict = run_dtz(site.environment, "doctor", "--url", site.url).stdout
                assert ("FAIL  disk" in verdict, "worker" in verdict) == (True, False)
            assert client.ask("play", cards="5S")["done"]
        wait_until(lambda: down(site) == [])


def test_a_tap_that_cannot_get_sqlites_lock_is_answered_and_never_lands(tmp_path):
    with Site(tmp_path) as site:
        number, sessions = site.backstage.start_match(["甲", "乙"], HANDS, turn_seconds=0)
        with Client(site.url, number, sessions[0]) as client:
            with closing(sqlite3.connect(tmp_path / "dtz.sqlite3")) as outsider:
                outsider.execute("BEGIN IMMEDIATE")
                assert client.ask("play", cards="5S")["code"] == Code.NOT_SAVED
            wait_until(lambda: client.ask("play", cards="6S").get("done"))
        assert [move["cards"] for move in site.backstage.stored(number)["moves"]] == ["6S"]


def test_when_the_clock_steps_back_bots_go_on_and_a_turn_keeps_its_length(tmp_path):
    clock = WallClock(tmp_path)
    with Site(tmp_path, DTZ_BOT_DELAY="2", **clock.setting) as site:
        timed_number, sessions = site.backstage.start_match(["甲", "乙"], HANDS, turn_seconds=300)
        number, (session,) = site.backstage.start_match(["丙", None], HANDS)
        with (
            Client(site.url, timed_number, sessions[0]) as timed,
            Client(site.url, number, session) as client,
        ):
            client.ask("play", cards="5S")
            clock.step(-3600)
            wait_until(lambda: client.catch_up() or client.state["mine"])
            wait_until(lambda: timed.catch_up() or timed.state["deadline"] / 1000 <= time.time() - 3600 + 300)
        assert down(site) == []


_TIMER_ACROSS_A_STEP = """
import pathlib, socket, sys
from tests.support.wall_clock import WallClock, follow_the_clock
follow_the_clock()
from dtz_site.server.web_server import WebServer, reactor

def ready():
    reactor.callLater(0.5, reactor.stop)
    WallClock(pathlib.Path(sys.argv[1])).step(-3600)

WebServer(None, socket.create_server(("127.0.0.1", 0)), ready).run()
"""


def test_the_web_servers_own_timers_still_run_out(tmp_path):
    environment = site_environment(tmp_path, **WallClock(tmp_path).setting)
    subprocess.run(
        [sys.executable, "-c", _TIMER_ACROSS_A_STEP, tmp_path], env=environment, timeout=40, check=True
    )
