"""Whether a club's pages slow down as it plays on. Runs in a process of its own: see `run`."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from tests.support import backstage
from tests.support.site import site_environment

from .report import print_table

SIZES = (200, 20_000)
_MEMBERS, _REQUESTS = 200, 25
_MATCHES_AN_EVENING = 20


def run() -> None:
    subprocess.run([sys.executable, "-m", __name__], check=True)


def _grow(club: Any, people: list[Any], size: int, dice: random.Random) -> None:
    """Earlier and earlier four-player matches, each in a room of its own, counted as a settlement does."""
    from django.db import transaction
    from django.utils import timezone

    from games import engine, models
    from games.clubs import counting

    rules = asdict(engine.Rules("four_decks", 4))
    for number in range(models.Match.objects.count(), size):
        with transaction.atomic():
            room = models.Room.objects.create(number=f"{number:06}", status="closed", rules=rules, club=club)
            began = timezone.now() - timedelta(days=number // _MATCHES_AN_EVENING)
            match = models.Match.objects.create(
                room=room, rules=rules, turn_seconds=60, first_leader=0, ending="played_out", started_at=began
            )
            models.Result.objects.bulk_create(
                models.Result(
                    match=match,
                    index=index,
                    user=user,
                    name=user.name,
                    side=index % 2,
                    place=1 + index % 2,
                    **dict.fromkeys(("score", "bonus", "end_reward", "total"), dice.randrange(600)),
                )
                for index, user in enumerate(dice.sample(people, 4))
            )
            counting.count(club, match, deals=[])


def _median_ms(client: Any, address: str, before_each: Callable[[], None] | None) -> float:
    times = []
    for _request in range(_REQUESTS):
        if before_each:
            before_each()
        started = time.perf_counter()
        assert client.get(address, headers={"Host": "localhost"}).status_code == 200
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def _main() -> None:
    from django.core.management import call_command

    from accounts.guests import create_guest
    from games.clubs.models import changing_club
    from tests.support.scenes import client_of, found_club

    call_command("migrate", verbosity=0)
    people, dice = [create_guest(f"亲戚{number}") for number in range(_MEMBERS)], random.Random(1)
    club, client = found_club(*people, players=4), client_of(people[0])

    def outdate() -> None:
        with changing_club(club.pk):
            pass

    link = club.get_absolute_url()
    pages = {
        "The club, tonight, just after a match": (link, outdate),
        "The club, all time, just after a match": (f"{link}?period=all", outdate),
        "The club, all time, otherwise": (f"{link}?period=all", None),
        "Its matches": (f"{link}matches/", None),
        "One member's wins": (f"{link}matches/?member=1&won=on", None),
        "One member's head-to-head": (f"{link}members/1/", None),
    }
    measured = []
    for size in SIZES:
        _grow(club, people, size, dice)
        measured.append([_median_ms(client, *page) for page in pages.values()])
    print_table(
        f"A club of {_MEMBERS} members",
        ["Page", *(f"ms at {size:,} matches" for size in SIZES), "Ratio"],
        (
            [name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.2f}"]
            for name, small, large in zip(pages, *measured, strict=True)
        ),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        backstage.set_up(site_environment(folder))
        _main()
