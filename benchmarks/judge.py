"""Whether the coach and the review agree, and what the judge's work does to live tables."""

import os
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Any

import django

from games.children import Children
from games.engine import MODES, Rules
from tests.support.site import Site
from tests.support.sockets import Client

from .report import percentile, print_table

_MATCHES = 100
_TABLES, _REVIEWS, _SECONDS = 30, 12, 50


def _followed(seed: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as data:
        # For the words alone.
        os.environ.update(DJANGO_SETTINGS_MODULE="dtz_site.settings", DTZ_DATA_DIR=data)
        django.setup()
    from tests.bots.following_the_coach import follow

    return Counter(follow(Rules(MODES[seed % 3], 2 + seed // 3 % 3, max_deals=1), seed))


def coach() -> None:
    with Children() as pool:
        seen = sum(pool.map(_followed, range(_MATCHES)), Counter[str]())
    names = ("decisions", "faulted", "exceptions", "unexplained")
    heading = ["Moves advised", "Faulted by the review", "Exceptions, with a reason", "Without one"]
    print_table(
        f"Following the coach in {_MATCHES} matches of one deal", heading, [[seen[name] for name in names]]
    )


def _waits(url: str, number: str, session: str) -> tuple[list[float], int]:
    """Between one move and the next, with the person on autoplay; and how many fell to a weaker bot."""
    waits, news = [], set()
    with Client(url, number, session) as client:
        client.ask("autoplay", on=True)
        end = time.monotonic() + _SECONDS
        while (since := time.monotonic()) < end and client.state["turn"]:
            before = client.state["version"]
            while client.state["version"] == before:
                client.read()
            waits.append(time.monotonic() - since)
            if len(waits) % 4 == 0:
                client.socket.send('{"action": "beat"}')
            news.add(str(client.state["news"]))
    return waits, len(news - {"None"})


def _beside_reviews(site: Any, reviews: int) -> list[object]:
    tables = [site.backstage.start_match([f"甲{at}", *["hard"] * 3], turn_seconds=0) for at in range(_TABLES)]
    site.backstage.queue_reviews(reviews)
    with ThreadPoolExecutor(_TABLES) as pool:
        heard = list(pool.map(lambda table: _waits(site.url, table[0], table[1][0]), tables))
    waits = [wait for some, _weaker in heard for wait in some]
    figures = [f"{wait:.2f}" for wait in (median(waits), percentile(waits, 0.99), max(waits))]
    return [site.backstage.reviews_waiting(), len(waits), *figures, sum(weaker for _waits, weaker in heard)]


def thinking() -> None:
    rows = []
    for reviews in (0, _REVIEWS):
        with tempfile.TemporaryDirectory() as data, Site(data, DTZ_BOT_DELAY="1") as site:
            rows.append(_beside_reviews(site, reviews))
    heading = ["Reviews still waiting", "Moves", "Median wait, s", "p99", "Longest", "By a weaker bot"]
    print_table(f"{_TABLES} tables of `hard` bots for {_SECONDS} s", heading, rows)
