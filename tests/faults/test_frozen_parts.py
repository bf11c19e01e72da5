"""Each fault is held until what must go on has gone on, so nothing here depends on speed."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psycopg
import pytest

from dtz_site.server.postgres import ServingConnection
from games.refusals import Code
from tests.support import services
from tests.support.site import frozen, wait_until
from tests.support.sockets import Client, fetch
from tests.support.visitor import Visitor

pytestmark = pytest.mark.slow

HANDS = ["5S 6S 9D", "7D 8D 8C"]
HOLDER = """
import os, signal, sys
from dtz_site import serving
serving.prepare_to_serve()
from games.models import Room
from games.table import changing
with changing(Room.objects.get(number=sys.argv[1]).pk):
    print("holding", flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
"""


def table(site, *names, **options):
    number, sessions = site.backstage.start_match(names or ["甲", "乙"], HANDS, turn_seconds=0, **options)
    return number, sessions[0], Client(site.urls[0], number, sessions[0])


def down(url):
    return json.loads(fetch(f"{url}/healthz")[1])["down"]


def tap(client, action, **fields):
    client.socket.send(json.dumps({"action": action, "version": client.state["version"], **fields}))


def reply(client):
    while "reply" not in (header := client.read()):
        pass
    return header["reply"]


def test_a_room_that_stays_locked_holds_up_no_other_and_its_own_tap_is_answered(scaled):
    stuck_number, session, stuck = table(scaled)
    second_tab = Client(scaled.urls[0], stuck_number, session)
    _number, _session, other = table(scaled, "丙", None)
    with stuck, second_tab, other, services.room_held(scaled.postgres, stuck_number):
        tap(stuck, "play", cards="5S")
        tap(second_tab, "say", text="在吗")
        assert other.ask("play", cards="5S")["done"]
        assert other.ask("say", text="在")["done"]
        other.until(lambda: other.state["mine"])
        assert [reply(client)["code"] for client in (stuck, second_tab)] == [Code.NOT_SAVED] * 2
        assert (
            Visitor(scaled.urls[0], session).act(f"/r/{stuck_number}/", "leave")[0]["code"] == Code.NOT_SAVED
        )
        assert "lock timeout" not in scaled.postgres.output()
    assert scaled.backstage.stored(stuck_number)["moves"] == []


def test_posted_moves_wait_for_a_locked_room_on_no_thread_and_land_once_it_is_free(scaled):
    number, (token, _other) = scaled.backstage.bots_at_a_table("east", "west", hands=HANDS, turn_seconds=0)
    address, headers = f"{scaled.urls[0]}/api/v1/rooms/{number}", {"Authorization": f"Bearer {token}"}
    move = {"turn": httpx.get(address, headers=headers).json()["turn"], "cards": ["5S"]}
    with psycopg.connect(scaled.postgres.url, autocommit=True) as onlooker, ThreadPoolExecutor(1) as thread:

        def count(query):
            return onlooker.execute(f"SELECT count(*) FROM {query}").fetchone()[0]

        with services.room_held(scaled.postgres, number):
            began = onlooker.execute("SELECT now()").fetchone()[0]
            sent = thread.submit(httpx.post, f"{address}/move", json=move, headers=headers)
            wait_until(
                lambda: count(f"pg_stat_activity WHERE query = 'ROLLBACK' AND query_start > '{began}'")
            )
            assert (count("pg_locks WHERE NOT granted"), sent.done()) == (0, False)
        assert sent.result().status_code == 200
    assert [each["cards"] for each in scaled.backstage.stored(number)["moves"]] == ["5S"]


def test_no_worker_or_heartbeat_ever_waits_for_a_locked_room(scaled):
    number, sessions = scaled.backstage.start_match(["甲", "乙"], HANDS, turn_seconds=5)
    given_up = scaled.postgres.output().count("lock timeout")
    with Client(scaled.urls[0], number, sessions[1]) as client:
        with services.room_held(scaled.postgres, number):
            client.until(lambda: "bots and clocks are waiting" in client.frames[-1])
        assert scaled.postgres.output().count("lock timeout") == given_up
        client.until(lambda: client.state["mine"])


def test_a_frozen_process_loses_the_room_that_it_holds(scaled):
    number, _session, client = table(scaled)
    environment = {**scaled.environment, "DJANGO_SETTINGS_MODULE": "dtz_site.settings"}
    with (
        client,
        subprocess.Popen(
            [sys.executable, "-c", HOLDER, number], env=environment, stdout=subprocess.PIPE
        ) as holder,
    ):
        try:
            assert holder.stdout.readline() == b"holding\n"
            wait_until(lambda: client.ask("play", cards="5S").get("done"))
        finally:
            holder.kill()


def test_once_it_wakes_it_takes_that_for_an_outage_and_not_for_a_bug(scaled, monkeypatch):
    monkeypatch.setattr(ServingConnection, "_rooms_table", None)
    with (
        closing(ServingConnection.connect(scaled.postgres.url)) as sleeper,
        psycopg.connect(scaled.postgres.url, autocommit=True) as onlooker,
    ):
        session = [sleeper.info.backend_pid]
        wait_until(
            lambda: not onlooker.execute("SELECT FROM pg_stat_activity WHERE pid = %s", session).rowcount
        )
        with pytest.raises(psycopg.OperationalError, match="idle-in-transaction"):
            sleeper.execute("SELECT 1")


def test_with_postgresql_frozen_everything_is_answered_and_the_tap_never_lands(scaled):
    number, session, client = table(scaled, "甲", None)
    with client, scaled.postgres.frozen():
        assert client.ask("play", cards="5S")["code"] == Code.NOT_CONFIRMED
        client.until(lambda: '"trouble":true' in client.frames[-1])
        assert down(scaled.urls[0]) == ["database"]
        page = Visitor(scaled.urls[0], session, "zh-hans").go("/history/")
        assert (page.status, "服务器暂时处理不了" in page.text) == (503, True)
    wait_until(lambda: down(scaled.urls[0]) == [])
    assert scaled.backstage.stored(number)["moves"] == []
    with Client(scaled.urls[0], number, session) as client:
        assert client.ask("play", cards="6S")["done"]
        client.until(lambda: client.state["mine"])


def test_with_redis_frozen_people_move_and_are_told_why_the_bot_waits(scaled):
    number, session, client = table(scaled, "甲", None)
    with client:
        with scaled.redis.frozen():
            assert client.ask("play", cards="5S")["done"]
            assert client.ask("say", text="快点")["done"]
            with Client(scaled.urls[1], number, session) as second_tab:
                assert second_tab.hand == client.hand
            client.until(lambda: "bots and clocks are waiting" in client.frames[-1])
            assert (
                "电脑和计时暂停" in Visitor(scaled.urls[1], session, "zh-hans").go(f"/r/{number}/poll/").text
            )
            assert down(scaled.urls[0]) == ["redis"]
            assert (
                "Redis is not working"
                in Visitor(scaled.urls[0], scaled.backstage.admin_session()).go("/admin/").text
            )
        client.until(lambda: client.state["mine"])
        client.until(lambda: '"notice":""' in client.frames[-1])


def test_a_frozen_hard_bot_is_replaced(scaled):
    _number, _session, client = table(scaled, "甲", "hard")
    (worker,) = scaled.workers
    with client:
        client.ask("play", cards="5S")
        client.until(lambda: client.state["mine"])
    with frozen(first := worker.children("spawn_main")):
        for _match in range(2):
            with table(scaled, "甲", "hard")[2] as client:
                client.ask("play", cards="5S")
                client.until(lambda: client.state["mine"])
        assert len({*first, *worker.children("spawn_main")}) == 2
        assert worker.output().count("bot failed") == 1


def test_a_merge_takes_its_rooms_before_any_row_that_a_leaver_needs(scaled):
    number, (stayer, guest) = scaled.backstage.start_match(["留下的", "走了的"], turn_seconds=0)
    merging = Visitor(scaled.urls[0], guest)
    merging.act(f"/r/{number}/", "leave")
    merging.go(scaled.backstage.recovery_link("另一个"), {})
    with ThreadPoolExecutor(1) as thread:
        with services.room_held(scaled.postgres, number) as waiting:
            log_in = thread.submit(merging.go, "/accounts/merge/", {"merge": "走了的"})
            wait_until(waiting)
            assert services.rows_locked(scaled.postgres, "games_player") == 0
        assert Visitor(scaled.urls[1], stayer).act(f"/r/{number}/", "leave")[1].revision is None
        assert log_in.result().status == 302
    assert "deadlock" not in scaled.postgres.output()
