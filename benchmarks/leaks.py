"""Whether descriptors, connections, threads and memory stay flat over many mixed requests."""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import psycopg
from websockets.exceptions import InvalidStatus

from tests.support.services import ScaledSite
from tests.support.site import Site
from tests.support.sockets import Client
from tests.support.visitor import Visitor

from .report import print_row, print_table
from .servers import Server

_REQUESTS, _STEPS, _VISITORS = 50_000, 10, 8
_ABANDONED = 0.1
_HEADING = ["Requests", "Descriptors", "Threads", "Database connections", "Memory, MB", "Status 500"]


class _Wanderer:
    def __init__(self, site: Any, url: str, seed: int) -> None:
        self.dice, self.url = Random(seed), url
        match, _sessions = site.backstage.finished_match(["甲", None], max_deals=1)
        self.number, (self.session,) = site.backstage.start_match(["乙", None], turn_seconds=0)
        self.visitor, room = Visitor(url, self.session), f"/r/{self.number}/"
        self.requests: list[tuple[str, Any]] = [
            *((path, None) for path in ("/", "/rooms/", "/rules/", "/history/", "/leaderboard/", "/healthz")),
            *((path, None) for path in (room, f"{room}poll/", f"{room}last-trick/", "/nowhere/")),
            *((f"/matches/{match}/{page}", None) for page in ("", "replay/", "record.json")),
            *((f"{room}act/", json.dumps(tap).encode()) for tap in _TAPS),
            ("/accounts/profile/", {"nickname": "乙"}),
        ]

    def wander(self, requests: int) -> int:
        """Returns how many were answered with status 500."""
        failed = 0
        for _request in range(requests):
            path, form = self.dice.choice(self.requests)
            headers = {"Content-Type": "application/json"} if isinstance(form, bytes) else {}
            if (draw := self.dice.random()) < _ABANDONED:
                self.visitor.send(path, form, headers).close()
            elif draw < _ABANDONED + 0.03:
                with suppress(InvalidStatus):
                    Client(self.url, self.number, self.dice.choice([self.session, "stranger"])).socket.close()
            else:
                failed += self.visitor.go(path, form, headers).status == 500
        return failed


_TAPS = ({"action": "hint"}, {"action": "say", "text": "好"}, {"action": "autoplay", "on": False})


def _measure(title: str, site: Any, url: str, web: Any) -> None:
    wanderers, folder = (
        [_Wanderer(site, url, seed) for seed in range(_VISITORS)],
        Path(f"/proc/{web.running.pid}"),
    )
    print_table(title, _HEADING, [])
    with ThreadPoolExecutor(_VISITORS) as threads:
        for step in range(1, _STEPS + 1):
            failed = sum(threads.map(lambda each: each.wander(_REQUESTS // _STEPS // _VISITORS), wanderers))
            descriptors, running = (len(os.listdir(folder / name)) for name in ("fd", "task"))
            memory = f"{Server([], [web]).memory_kb() / 1024:.0f}"
            print_row(
                [step * _REQUESTS // _STEPS, descriptors, running, _connections(site, folder), memory, failed]
            )


def _connections(site: Any, process: Path) -> Any:
    if isinstance(site, Site):
        return sum(os.path.realpath(path).endswith("dtz.sqlite3") for path in (process / "fd").iterdir())
    with psycopg.connect(site.postgres.url) as onlooker:
        ((count,),) = onlooker.execute("SELECT count(*) FROM pg_stat_activity WHERE client_port > 0")
        return count


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        _measure("Mixed requests on SQLite", site, site.url, site)
    with tempfile.TemporaryDirectory() as folder, ScaledSite(folder) as scaled:
        _measure(
            "On PostgreSQL and Redis; the connections of all processes",
            scaled,
            scaled.urls[0],
            scaled.webs[0],
        )
