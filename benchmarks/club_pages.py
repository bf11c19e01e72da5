"""Whether a club's pages slow down as it plays on. Runs in a process of its own: see `run`."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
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


def _play(club: Any, people: list[Any], days_ago: int, dice: random.Random) -> None:
    """A four-player match in a room of its own, counted as a settlement does."""
    from django.db import transaction
    from django.utils import timezone

    from games import engine, models
    from games.clubs import counting

    rules, seated = engine.Rules("four_decks", 4).written(), dice.sample(people, 4)
    totals = sorted(dice.sample(range(0, 1500, 5), 2), reverse=True)
    with transaction.atomic():
        room = models.Room.objects.create(status="closed", rules=rules, club=club)
        began = timezone.now() - timedelta(days=days_ago)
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
                won=index % 2 == 0,
                **dict.fromkeys(("score", "bonus", "end_reward", "total"), totals[index % 2]),
            )
            for index, user in enumerate(seated)
        )
        counting.enter(club, match, {index: user.pk for index, user in enumerate(seated)})
        with counting.recounting(match) as seats:
            xi = counting.Xi(dice.choice(engine.Rules(**rules).deck), 1, dice.randrange(4))
            counting.note_feats(match, seats, (), [xi])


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
    from games.models import Match
    from tests.support.scenes import client_of, found_club

    call_command("migrate", verbosity=0)
    people, dice = [create_guest(f"亲戚{number}") for number in range(_MEMBERS)], random.Random(1)
    club, client = found_club(*people, players=4), client_of(people[0])

    def play() -> None:
        with changing_club(club.pk):
            _play(club, people, 0, dice)

    link = club.get_absolute_url()
    pages = {
        "The club, tonight, just after a match": (link, play),
        "The club, all time, just after a match": (f"{link}?period=all", play),
        "The club, this year, just after a match": (f"{link}?period=year", play),
        "The club, all time, otherwise": (f"{link}?period=all", None),
        "Its matches": (f"{link}matches/", None),
        "One member's wins": (f"{link}matches/?member=1&won=on", None),
        "One member's head-to-head": (f"{link}members/1/", None),
        "One member's year": (f"{link}members/1/year/", None),
    }
    measured = []
    for size in SIZES:
        for number in range(Match.objects.count(), size):
            _play(club, people, number // _MATCHES_AN_EVENING, dice)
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
