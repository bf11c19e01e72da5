import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest import mock

import pytest
from django.db import OperationalError
from twisted.internet import tcp
from twisted.internet.testing import MemoryReactor

from dtz_site.common import lanes
from dtz_site.common.lanes import Stay
from dtz_site.server.pages import Pages
from dtz_site.server.web_server import accept_few_at_a_time
from games.live import heartbeat, hub
from games.live.consumer import NOT_ADMITTED, SILENT, RoomConsumer
from games.live.screen.frames import Feed
from games.live.screen.overlays import Viewer
from games.models import Pulse
from tests.support.scenes import start_match
from tests.support.sockets import fetch
from tests.support.staging import session_of

pytestmark = pytest.mark.slow


def run(work):
    """On a thread, since the browser tests leave a loop running on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def test_a_dead_database_holds_up_neither_the_loop_nor_a_queue_of_later_work():
    asked, given_up, calls = threading.Event(), threading.Event(), []

    def wait_in_vain(number):
        calls.append(number)
        asked.set()
        given_up.wait(30)
        raise OperationalError

    async def ask():
        lane = lanes.Lane("test", 1, stand_by_seconds=0.01)
        answers = [asyncio.create_task(lane.run(wait_in_vain, number)) for number in range(50)]
        await asyncio.to_thread(asked.wait)
        assert not answers[0].done()
        given_up.set()
        return await asyncio.gather(*answers, return_exceptions=True), await lane.run(abs, -1)

    outcomes, afterwards = run(ask())
    assert list(map(type, outcomes)) == [OperationalError] + [lanes.Overloaded] * 49
    assert (calls, afterwards) == ([0], 1)


def test_a_heartbeat_that_is_busy_reading_tables_does_not_hold_up_the_pulse(database):
    has_read = threading.Event()

    async def pulse_meanwhile():
        reading = asyncio.create_task(heartbeat._BEATS.run(has_read.wait, 10))
        await asyncio.create_task(heartbeat._pulse())
        has_read.set()
        return await reading

    assert run(pulse_meanwhile())
    assert Pulse.objects.get().role == Pulse.WEB


def open_socket(room, user, session_key, silent_seconds=0):
    consumer, now = RoomConsumer(), time.monotonic()
    vars(consumer).update(room_id=room.pk, user_id=user.pk, session_key=session_key, is_open=True, slot="")
    vars(consumer).update(feed=Feed(Viewer(user.pk, "en")), heard_at=now - silent_seconds, noted_at=now)
    vars(consumer).update(send=mock.AsyncMock(), close=mock.AsyncMock())
    return consumer


@pytest.mark.parametrize(("silent_seconds", "endings"), [(30, []), (61, [mock.call(SILENT)])])
def test_a_socket_that_has_been_silent_for_a_minute_is_closed(people, silent_seconds, endings):
    consumer = open_socket(start_match(people[:2]), people[0], session_of(people[0]), silent_seconds)
    run(hub.judge_anew([consumer]))
    assert consumer.close.call_args_list == endings


def test_word_of_a_log_out_reaches_its_sockets_without_waiting_for_the_heartbeat(people):
    room = start_match(people[:2])
    theirs, others = (open_socket(room, person, "ended") for person in people[:2])

    async def tell():
        with hub.watching(theirs), hub.watching(others):
            hub.hear({"type": "users.concerned", "users": [people[0].pk]})
            await asyncio.wait(hub._tasks)

    run(tell())
    assert (theirs.close.call_args_list, others.close.called) == ([mock.call(NOT_ADMITTED)], False)
    assert hub.everyone() == []


async def answer_to(path):
    scope = {"type": "http", "method": "GET", "path": path, "headers": [(b"host", b"testserver")]}
    return await Pages()._run(scope, b"", Stay())


def test_a_request_that_waited_too_long_for_a_thread_is_turned_away(database, monkeypatch):
    answer = run(answer_to("/rules/"))
    assert (answer.status_code, answer.closed) == (200, True)
    monkeypatch.setattr(lanes, "_PATIENCE_SECONDS", -1)
    assert run(answer_to("/rules/")).status_code == 503


def test_behind_a_long_queue_polls_are_shed_taps_wait_and_other_pages_go_by(database):
    let_go = threading.Event()

    async def ask():
        queue = [lanes.TAPS.run(let_go.wait, 30) for _job in range(lanes.MOST_AHEAD_OF_A_POLL + 1)]
        ahead, tap = asyncio.gather(*queue), asyncio.create_task(answer_to("/r/123456/act/"))
        meanwhile = [await answer_to(path) for path in ("/rules/", "/r/123456/poll/")]
        assert not tap.done()
        let_go.set()
        await ahead
        return [*meanwhile, await tap, await answer_to("/r/123456/poll/")]

    assert [answer.status_code for answer in run(ask())] == [200, 204, 405, 404]


def test_a_crowd_of_connections_is_let_in_a_few_at_a_time():
    factory, accepted = mock.Mock(**{"buildProtocol.return_value": None}), []
    port = tcp.Port(0, factory, backlog=50, interface="127.0.0.1", reactor=MemoryReactor())
    port.startListening()
    accept_few_at_a_time(port)
    with port.socket, ExitStack() as crowd:
        for _page in range(40):
            crowd.enter_context(socket.create_connection(port.socket.getsockname()))
        for _turn in range(3):
            port.doRead()
            accepted.append(factory.buildProtocol.call_count)
    assert accepted == [16, 32, 40]


@pytest.mark.parametrize(("language", "word"), [("en", "Four decks"), ("zh-hans", "四副牌")])
def test_the_lobbys_list_is_in_each_readers_language(site, language, word):
    site.backstage.start_match(["甲", None], public=True)
    status, text, _headers = fetch(f"{site.url}/rooms/?players=2", headers={"Accept-Language": language})
    assert (status, word in text) == (200, True)
