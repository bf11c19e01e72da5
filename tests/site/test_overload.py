import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from io import BytesIO
from unittest import mock

import pytest
from channels.layers import InMemoryChannelLayer
from django.db import OperationalError
from twisted.internet import tcp
from twisted.internet.testing import MemoryReactor

from dtz_site.server.pages import Pages as RealPages
from dtz_site.server.shared_lobby import SharedLobby
from dtz_site.server.shedding import SheddingPolls
from dtz_site.server.web_server import accept_few_at_a_time
from games.models import Pulse
from games.web.screen.frames import Feed
from games.web.screen.viewing import Viewer
from games.web.socket import audience, heartbeat
from games.web.socket.admission import Caller, Overloaded, admit_sockets
from games.web.socket.batches import Batches, each
from games.web.socket.connection import SILENT
from tests.support.scenes import start_match
from tests.support.sockets import fetch
from tests.support.staging import session_of

pytestmark = pytest.mark.slow


def run(work):
    """On a thread, since the browser tests leave a loop running on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def test_what_arrives_together_is_done_together_and_each_gets_its_own_answer():
    batches = []

    def divide(numbers):
        batches.append(numbers)
        return each(lambda number: 12 // number, numbers)

    async def ask():
        queue = Batches(divide, most=3)
        answers = [queue.submit(number) for number in (1, 0, 2, 3, 4)]
        answers[3].cancel()
        return await asyncio.gather(*answers, return_exceptions=True)

    whole, failed, half, _cancelled, quarter = run(ask())
    assert (whole, type(failed), half, quarter) == (12, ZeroDivisionError, 6, 3)
    assert batches == [[1, 0, 2], [3, 4]]


def test_a_slow_database_holds_up_neither_the_loop_nor_a_queue_of_later_work():
    asked, given_up, calls = threading.Event(), threading.Event(), []

    def wait_in_vain(items):
        calls.append(items)
        asked.set()
        given_up.wait(30)
        raise OperationalError

    async def ask():
        queue = Batches(wait_in_vain, most=1)
        answers = [queue.submit(number) for number in range(50)]
        await asyncio.to_thread(asked.wait)
        assert not answers[0].done()
        given_up.set()
        return await asyncio.gather(*answers, return_exceptions=True)

    assert {type(answer) for answer in run(ask())} == {OperationalError}
    assert calls == [[0]]


def test_a_socket_that_has_waited_too_long_is_turned_away_without_taking_a_slot(people):
    room, session = start_match(people[:2]), session_of(people[0])
    late, timely = admit_sockets([Caller(session, room.number, time.monotonic() - age) for age in (4, -60)])
    assert (type(late), timely.slot) == (Overloaded, f"socket:{people[0].pk}:0")


def test_a_heartbeat_that_is_busy_reading_tables_does_not_hold_up_the_pulse(database):
    has_read = threading.Event()

    async def pulse_meanwhile():
        reading = asyncio.create_task(heartbeat._off_the_loop(has_read.wait)(10))
        await asyncio.create_task(heartbeat._pulse())
        has_read.set()
        return await reading

    assert run(pulse_meanwhile())
    assert Pulse.objects.get().role == Pulse.WEB


@pytest.mark.parametrize(("silent_seconds", "endings"), [(30, []), (61, [mock.call(SILENT)])])
def test_a_socket_that_has_been_silent_for_a_minute_is_closed(people, silent_seconds, endings):
    room, now = start_match(people[:2]), time.monotonic()
    feed = Feed(Viewer(people[0].pk, "en"))
    connection = mock.AsyncMock(room_id=room.pk, feed=feed, heard_at=now - silent_seconds, noted_at=now)
    run(heartbeat._look_after([connection], is_thorough=False))
    assert connection.end.call_args_list == endings


def test_word_of_a_log_out_reaches_its_sockets_without_waiting_for_the_heartbeat(database):
    theirs, others = (mock.AsyncMock(user_id=user_id, session_key="ended") for user_id in (1, 2))

    async def tell():
        layer, checked = InMemoryChannelLayer(), asyncio.Event()
        theirs.end_unless_logged_in.side_effect = lambda user_ids: checked.set()
        await layer.send("ours", {"type": "access.changed", "user": 1})
        audience._start(audience._listen(layer))
        await asyncio.wait_for(checked.wait(), 20)

    with mock.patch.multiple(audience, _channel="ours", _rooms={1: [theirs, others]}):
        run(tell())
    theirs.end_unless_logged_in.assert_called_once_with({})
    others.end_unless_logged_in.assert_not_called()


@pytest.mark.parametrize(("waited_seconds", "status"), [(0, 200), (21, 503)])
def test_a_request_that_waited_too_long_for_a_thread_is_turned_away(database, waited_seconds, status):
    scope = {"type": "http", "method": "GET", "path": "/rules/", "headers": [(b"host", b"testserver")]}
    response = RealPages()._respond(scope, BytesIO(), time.monotonic() - waited_seconds)
    # Closing it is what gives the thread's connection back.
    assert (response.status_code, response.closed) == (status, True)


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


class Pages:
    """Stands in for Django, and answers only once it is let."""

    def __init__(self):
        self.scopes, self.may_answer = [], asyncio.Event()

    async def __call__(self, scope, receive, send):
        self.scopes.append(scope)
        await self.may_answer.wait()
        await send({"type": "http.response.start", "status": 200})


async def status_of(application, path, query=b"", cookie=b""):
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"path": path, "method": "GET", "query_string": query, "headers": [(b"cookie", cookie)]}
    await application(scope, None, send)
    return sent[0]["status"]


def test_polls_past_a_limit_are_shed_and_taps_never_are():
    async def ask():
        pages = Pages()
        guarded = SheddingPolls(pages)
        paths = ["/r/123456/poll/"] * 60 + ["/r/123456/act/"] * 60
        answers = asyncio.gather(*(status_of(guarded, path) for path in paths))
        asyncio.get_running_loop().call_soon(pages.may_answer.set)
        return await answers, await status_of(guarded, paths[0])

    assert run(ask()) == ([200] * 50 + [204] * 10 + [200] * 60, 200)


def test_the_lobbys_watchers_share_an_answer_that_was_made_without_their_cookies(monkeypatch):
    monkeypatch.setattr("dtz_site.server.shared_lobby._SECONDS", 10**12)

    async def ask(pages):
        pages.may_answer.set()
        shared = SharedLobby(pages)
        return [await status_of(shared, "/rooms/", query, b"sessionid=x") for query in [b"a", b"b"] * 5]

    assert run(ask(pages := Pages())) == [200] * 10
    assert [scope["query_string"] for scope in pages.scopes] == [b"a", b"b"]
    assert "sessionid" not in str(pages.scopes)


@pytest.mark.parametrize(
    ("language", "word"), [("en", "Four decks"), ("zh-hans", "四副牌"), ("xx", "四副牌")]
)
def test_the_shared_list_is_in_the_language_that_its_address_names(site, language, word):
    _number, (session,) = site.backstage.start_match(["甲", None], public=True)
    address = f"{site.url}/rooms/?language={language}&players=2"
    status, text, headers = fetch(address, session, {"Accept-Language": "en"})
    assert (status, word in text, headers["Set-Cookie"]) == (200, True, None)
