import os

import psycopg
import pytest

from tests.support.site import Site, wait_until
from tests.support.visitor import Visitor

pytestmark = pytest.mark.slow


def count(process, what):
    return len(os.listdir(f"/proc/{process.running.pid}/{what}"))


def browse(url, session, number, rounds):
    visitor = Visitor(url, session)
    for _round in range(rounds):
        for path in ("/", "/history/", f"/r/{number}/", f"/r/{number}/poll/", "/healthz", "/nowhere/"):
            assert visitor.go(path).status != 500
            visitor.send(path).close()


def test_pages_leave_no_descriptor_or_thread_behind_on_sqlite(tmp_path):
    with Site(tmp_path) as site:
        number, (session,) = site.backstage.start_match(["甲", None], turn_seconds=0)
        descriptors, threads = count(site, "fd"), count(site, "task")
        browse(site.url, session, number, rounds=50)
        # Each of the server's threads may by now have begun, and have opened the database and its log.
        wait_until(lambda: count(site, "task") < threads + 25 and count(site, "fd") < descriptors + 60, 5)


def test_nor_on_postgresql_and_redis(scaled):
    number, (session,) = scaled.backstage.start_match(["甲", None], turn_seconds=0)
    web, visitor = scaled.webs[0], Visitor(scaled.urls[0], session)
    descriptors = count(web, "fd")
    browse(scaled.urls[0], session, number, rounds=20)
    for _tap in range(150):
        visitor.act(f"/r/{number}/", "hint")
    wait_until(lambda: count(web, "fd") < descriptors + 35, 5)


def test_requests_that_are_abandoned_while_they_wait_give_their_connections_back(scaled):
    visitor = Visitor(scaled.urls[0], scaled.backstage.guest_session("甲"))
    for _round in range(5):
        with psycopg.connect(scaled.postgres.url) as blocker:
            blocker.execute("LOCK TABLE games_player")
            requests = [visitor.send("/history/") for _request in range(8)]
            wait_until(
                lambda: blocker.execute("SELECT count(*) > 3 FROM pg_locks WHERE NOT granted").fetchone()[0]
            )
            for request in requests:
                request.close()
    assert visitor.go("/history/").status == 200
