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
_MATCHES_AN_EVENING, _AT_A_TIME = 20, 1000


def run() -> None:
    subprocess.run([sys.executable, "-m", __name__], check=True)


def _play(club: Any, people: list[Any], numbers: range, dice: random.Random) -> None:
    """Four-player matches, each in a room of its own and with one 喜. A higher number is further back."""
    from django.utils import timezone

    from games import engine, models
    from games.clubs.counting import Gains
    from games.clubs.models import changing_club

    game, gains = engine.Rules("four_decks", 4), Gains()
    rules, members = game.written(), dict(club.members.values_list("user", "pk"))
    with changing_club(club.pk):
        for number in numbers:
            room = models.Room.objects.create(status="closed", rules=rules, club=club)
            began = timezone.now() - timedelta(days=number // _MATCHES_AN_EVENING)
            match = room.matches.create(
                rules=rules, turn_seconds=60, first_leader=0, ending="played_out", started_at=began
            )
            totals, results, seats = sorted(dice.sample(range(0, 1500, 5), 2), reverse=True), [], []
            for index, user in enumerate(dice.sample(people, 4)):
                seat = {"match": match, "index": index, "side": index % 2, "won": index % 2 == 0}
                points = dict.fromkeys(("score", "bonus", "end_reward", "total"), totals[index % 2])
                results.append(
                    models.Result(user=user, name=user.name, place=1 + index % 2, **seat, **points)
                )
                seats.append(
                    models.ClubResult(
                        club=club, member_id=members[user.pk], evening=club.evening_of(began), **seat
                    )
                )
            seats[0].xi, seats[0].xi_deal = dice.choice(game.deck), 1
            models.Result.objects.bulk_create(results)
            gains.add(match, models.ClubResult.objects.bulk_create(seats), sign=1)
        gains.store()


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
    from games.models import Match
    from tests.support.scenes import client_of, found_club

    call_command("migrate", verbosity=0)
    people, dice = [create_guest(f"亲戚{number}") for number in range(_MEMBERS)], random.Random(1)
    club, client = found_club(*people, players=4), client_of(people[0])

    def play() -> None:
        _play(club, people, range(1), dice)

    link = club.get_absolute_url()
    pages = {
        "The club, tonight, just after a match": (link, play),
        "The club, all time, just after a match": (f"{link}?period=all", play),
        "The club, this year, just after a match": (f"{link}?period=year", play),
        "The club, all time, otherwise": (f"{link}?period=all", None),
        "The club, with every champion": (f"{link}?champions", None),
        "Its matches": (f"{link}matches/", None),
        "One member's wins": (f"{link}matches/?member=1&won=on", None),
        "One member's head-to-head": (f"{link}members/1/", None),
        "One member's year": (f"{link}members/1/year/", None),
    }
    measured = []
    for size in SIZES:
        for first in range(Match.objects.count(), size, _AT_A_TIME):
            _play(club, people, range(first, min(size, first + _AT_A_TIME)), dice)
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
