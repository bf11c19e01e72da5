"""How long a table's moves and its bot take beside the slowest things that others can ask of the site."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from html import unescape
from typing import Any

from tests.support.services import ScaledSite, room_held
from tests.support.site import Backstage, Site
from tests.support.sockets import Client
from tests.support.visitor import Visitor

from .report import print_row, print_table
from .servers import Server

_PASSWORD = "correct horse 9"
_ENTRANTS, _WATCH_SECONDS = 200, 30
_THINKING_SECONDS = 0.12
_HEADING = ["Beside", "Lasted, s", "Moves", "Slowest move, ms", "Slowest bot, ms"]


def _beside(site: Any, url: str, name: str, trouble: Callable[[], object]) -> None:
    """One person plays a bot that has no delay, for as long as `trouble` takes."""
    number, (session,) = site.backstage.start_match(["甲", "normal"], turn_seconds=0, cap=5000)
    moves, bots = [], []
    with Client(url, number, session) as client, ThreadPoolExecutor(1) as thread:
        began, job = time.monotonic(), thread.submit(trouble)
        while not job.done():
            if client.offers("continue") or client.offers("rematch"):
                client.ask("continue" if client.offers("continue") else "ready", on=True)
            elif client.state["mine"]:
                time.sleep(_THINKING_SECONDS)
                hints = client.ask("hint").get("hints")
                asked = time.monotonic()
                reply = client.ask("play", cards=hints[0]) if hints else client.ask("pass")
                if "done" not in reply:
                    raise RuntimeError(reply)
                moves.append(time.monotonic() - asked)
            else:
                waited, is_bots_turn = time.monotonic(), client.state["turn"] is not None
                client.read()
                bots += [time.monotonic() - waited] * is_bots_turn
        job.result()
        slowest = [f"{1000 * max(times, default=0):.0f}" for times in (moves, bots)]
        print_row([name, f"{time.monotonic() - began:.1f}", len(moves), *slowest])


def _together(work: Callable[[Any], object], items: Any, threads: int = 8) -> list[object]:
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def _expect_redirect(visitor: Any, path: str, form: object, headers: Any = ()) -> Any:
    if (answer := visitor.go(path, form, headers)).status != 302:
        raise RuntimeError(f"{path} answered {answer.status}")
    return answer.leads_to


def _troubles(url: str, wings: Any) -> dict[str, Callable[[], object]]:
    account, guest = wings.long_histories(1000, _PASSWORD)
    key, organiser = wings.competition()
    path, entrants = f"/competitions/{key}/", [Visitor(url) for _entrant in range(_ENTRANTS)]
    upload = wings.long_record_as_a_form()
    wings.unused_guests(600)
    passwords = {"password1": _PASSWORD, "password2": _PASSWORD}

    def log_in_and_merge() -> None:
        visitor = Visitor(url, guest)
        question = _expect_redirect(visitor, "/accounts/login/", {"username": account, "password": _PASSWORD})
        _expect_redirect(visitor, question, {"merge": "老客"})

    def upload_and_play_on() -> None:
        visitor = Visitor(url)
        match = _expect_redirect(
            visitor, "/history/upload/", upload, {"Content-Type": "multipart/form-data; boundary=B"}
        )
        _expect_redirect(visitor, f"{match}play-on/?deal=50&move=5", {})

    return {
        "nothing": lambda: time.sleep(5),
        "a guest with 1,000 matches logging in to an account with 1,000": log_in_and_merge,
        "16 sign-ups": lambda: _together(
            lambda at: _expect_redirect(
                Visitor(url), "/accounts/signup/", {"username": f"new{at}", **passwords}
            ),
            range(16),
            16,
        ),
        "the clean-up of 600 guests": wings.clean_up,
        f"{_ENTRANTS} newcomers entering a competition": lambda: _together(
            lambda at: _expect_redirect(entrants[at], path, {"intent": "enter", "nickname": f"选手{at}"}),
            range(_ENTRANTS),
        ),
        "its round of 50 tables opening": lambda: _expect_redirect(
            Visitor(url, organiser), path, {"start": 1}
        ),
        "a long record, uploaded and played on from its 50th deal": upload_and_play_on,
    }


def _competition_pages(site: Any, wings: Any) -> None:
    """Each page polls as its own markup says, while the competition changes every second or not at all."""
    key, sessions = wings.competition_under_way(_ENTRANTS)
    server, rows = Server([], [site]), []

    def poller(page: str) -> tuple[str, int]:
        found: Any = re.search(r'hx-get="([^"]+)" hx-trigger="every (\d+)s"', page)
        return unescape(found[1]), int(found[2])

    def keep_open(at: int) -> None:
        address, seconds = pollers[at]
        time.sleep(seconds * at / _ENTRANTS)
        while time.monotonic() < until:
            answer = visitors[at].go(address, headers={"HX-Request": "true", "Accept-Encoding": "gzip"})
            if answer.status == 200:
                pollers[at] = address, seconds = poller(answer.text)
            time.sleep(max(0, min(seconds, until - time.monotonic())))

    visitors = [Visitor(site.url, session, "zh-hans") for session in sessions]
    pollers = [poller(visitor.go(f"/competitions/{key}/").text) for visitor in visitors]
    for changes in (False, True):
        cpu, until = server.cpu_seconds(), time.monotonic() + _WATCH_SECONDS
        with ThreadPoolExecutor(1) as thread:
            pages = thread.submit(_together, keep_open, range(_ENTRANTS), _ENTRANTS)
            while changes and time.monotonic() < until:
                wings.change_competition(key)
                time.sleep(1)
            pages.result()
        cores = (server.cpu_seconds() - cpu) / _WATCH_SECONDS
        rows.append(["changes every second" if changes else "rests", f"{cores:.2f}"])
    print_table(f"{_ENTRANTS} open pages of a competition", ["While it", "Cores, the whole server"], rows)


@contextmanager
def _started(kind: Any) -> Iterator[tuple[Any, Any]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        kind(folder) as site,
        closing(Backstage(site.environment, "benchmarks.neighbour_staging")) as wings,
    ):
        yield site, wings


def run() -> None:
    with _started(Site) as (site, wings):
        _competition_pages(site, wings)
        print_table("On SQLite", _HEADING, [])
        for name, trouble in _troubles(site.url, wings).items():
            _beside(site, site.url, name, trouble)
    with _started(ScaledSite) as (scaled, wings):
        url = scaled.urls[0]
        print_table("On PostgreSQL", _HEADING, [])
        for name, trouble in _troubles(url, wings).items():
            _beside(scaled, url, name, trouble)
        number, (session,) = scaled.backstage.start_match([None, "乙"], turn_seconds=0)

        def tap_in_a_locked_room() -> None:
            with room_held(scaled.postgres, number), Client(url, number, session) as client:
                for action in ("pass", "say"):
                    client.ask(action, text="在吗")

        _beside(scaled, url, "a room that stays locked, and taps in it", tap_in_a_locked_room)
