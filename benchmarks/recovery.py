"""How soon a page gets over a bad network, and how late timeouts land."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator

from playwright.sync_api import Locator

from tests.support.browsing import Crowd, chromium
from tests.support.faulty_proxy import FaultyProxy
from tests.support.site import Site
from tests.support.sockets import Client

from .report import print_table

_TRIALS = 4
_CLOCKED_TABLES = 20


def _seconds_until(shown: Locator, cause: Callable[[], object]) -> float:
    started = time.monotonic()
    cause()
    while not shown.is_visible():
        shown.page.wait_for_timeout(20)
    return time.monotonic() - started


def _network_trial(site: Site, visit: Crowd) -> tuple[float, float, float]:
    proxy = FaultyProxy(site.port)
    number, sessions = site.backstage.start_match(["甲", "乙"], ["5S 8S 9S", "6D 10D QD"], turn_seconds=0)
    page = visit(f"/r/{number}/", sessions[0], url=proxy.url)
    page.wait_for_timeout(500 + 3000 * random.random())
    noticed = _seconds_until(page.get_by_test_id("offline"), proxy.go_silent)
    site.backstage.play(number, "5S", "6D")
    page.wait_for_timeout(5000 * random.random())
    returned = _seconds_until(page.locator("#play-top [data-card='6D']"), proxy.come_back)
    page.wait_for_timeout(2000)
    proxy.kill_sockets_silently()
    site.backstage.play(number, "8S", "10D")
    woken = _seconds_until(
        page.locator("#play-top [data-card='10D']"),
        lambda: page.evaluate("dispatchEvent(new Event('online'))"),
    )
    page.close()
    proxy.close()
    return noticed, returned, woken


def _lateness(site: Site) -> Iterator[float]:
    rooms = [site.backstage.start_match(["甲", "乙"], turn_seconds=5) for _table in range(_CLOCKED_TABLES)]
    clients = [Client(site.url, number, sessions[1]) for number, sessions in rooms]
    for (number, _sessions), client in zip(rooms, clients, strict=True):
        with client:
            deadline = client.state["deadline"] / 1000
            while not client.state["mine"]:
                client.read()
        yield site.backstage.stored(number)["moves"][0]["at"].timestamp() - deadline


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        lateness = list(_lateness(site))
        with chromium() as browser:
            trials = [_network_trial(site, Crowd(browser, site.url)) for _trial in range(_TRIALS)]
    names = [
        "A silent connection, to the notice",
        "The network's return, to a right table",
        "The page's waking, to a right table",
        "A deadline, to its timeout",
    ]
    print_table(
        "Recovery",
        ["From, to", "Trials", "Slowest, s"],
        (
            [name, len(times), f"{max(times):.2f}"]
            for name, times in zip(names, [*zip(*trials, strict=True), lateness], strict=True)
        ),
    )
