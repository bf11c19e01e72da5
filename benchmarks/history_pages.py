"""Whether pages that list history slow down as it grows. Runs in a process of its own: see `run`."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from tests.support import backstage
from tests.support.site import site_environment

from .report import print_table

SIZES = (10_000, 100_000)
_MATCHES_A_USER = 10
_REQUESTS = 25


def run() -> None:
    subprocess.run([sys.executable, "-m", __name__], check=True)


def _grow(size: int, dice: random.Random) -> None:
    """Settled, rated four-player matches, without their moves. The first user plays in one of ten."""
    from django.db import transaction
    from django.utils import timezone

    from accounts.models import User
    from games import engine, models

    rules, now = asdict(engine.Rules("four_decks", 4)), timezone.now()
    with transaction.atomic():
        new = range(User.objects.count(), size // _MATCHES_A_USER)
        users = User.objects.bulk_create(
            User(username=f"user{number}", nickname=f"玩家{number}") for number in new
        )
        models.Rating.objects.bulk_create(
            models.Rating(
                user=user, players=4, mu=25, sigma=3, points=dice.randint(1000, 2000), provisional=False
            )
            for user in users
        )
        ratings = dict(models.Rating.objects.values_list("user", "pk"))
        me, *others = sorted(ratings)
        models.Career.objects.bulk_create(models.Career(user=user, players=4, matches=40) for user in users)
        models.Pairing.objects.bulk_create(
            models.Pairing(user_id=me, other=user, as_partners=False, matches=dice.randint(1, 50))
            for user in users
            if user.pk != me
        )
        models.Competition.objects.bulk_create(
            models.Competition(name="杯", options=rules, rounds=1, organiser=user) for user in users
        )
        for start in range(models.Match.objects.count(), size, 2000):
            numbers = range(start, start + 2000)
            rooms = models.Room.objects.bulk_create(
                models.Room(number=f"{number:06}", status="closed", rules=rules) for number in numbers
            )
            ended = {"ending": "played_out", "rated": True, "ended_at": now, "settled_at": now}
            matches = models.Match.objects.bulk_create(
                models.Match(room=room, rules=rules, turn_seconds=60, first_leader=0, **ended)
                for room in rooms
            )
            seats: list[dict[str, Any]] = [
                {"match": match, "index": index, "user_id": user, "name": f"玩家{user}"}
                for number, match in zip(numbers, matches, strict=True)
                for index, user in enumerate(
                    [me, others[number // 10 % 5], *dice.sample(others[5:], 2)]
                    if number % 10 == 0
                    else dice.sample(others, 4)
                )
            ]
            figures = {
                "place": 1,
                "score": 600,
                "bonus": 0,
                "end_reward": 0,
                "total": 600,
                "rating_after": 1500,
                "rating_change": 5,
            }
            models.Player.objects.bulk_create(models.Player(**seat) for seat in seats)
            models.Result.objects.bulk_create(
                models.Result(**seat, **figures, side=seat["index"] % 2, rating_id=ratings[seat["user_id"]])
                for seat in seats
            )


def measure(client: Any, address: str, before_each: Callable[[], None] | None = None) -> tuple[int, float]:
    """The queries, and the median time in milliseconds."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    times = []
    for _request in range(_REQUESTS):
        if before_each:
            before_each()
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            assert client.get(address, headers={"Host": "localhost"}).status_code == 200
            times.append(time.perf_counter() - started)
    return len(queries), statistics.median(times) * 1000


def _main() -> None:
    from django.core.management import call_command

    from accounts.models import User
    from tests.support.scenes import client_of

    call_command("migrate", verbosity=0)
    client, dice = client_of(User.objects.create_superuser("admin")), random.Random(1)
    from games.models import Rating

    Rating.objects.create(user_id=1, players=4, mu=25, sigma=3, points=1500)
    pages = {
        "History": "/history/",
        "History, far back": "/history/?before=5000",
        "History, filtered": "/history/?mode=four_decks&players=4&fellow=2&since=2020-01-01",
        "Profile": "/players/1/",
        "Leaderboard": "/leaderboard/",
        **{f"Admin: {name}": f"/admin/{path}/" for name, path in _ADMIN_LISTS.items()},
    }
    measured = []
    for size in SIZES:
        _grow(size, dice)
        measured.append([measure(client, address) for address in pages.values()])
    print_table(
        "Pages against the size of the history",
        ["Page", "Queries", *(f"ms at {size:,}" for size in SIZES), "Ratio"],
        (
            [
                name,
                f"{small[0]}, {large[0]}",
                f"{small[1]:.1f}",
                f"{large[1]:.1f}",
                f"{large[1] / small[1]:.2f}",
            ]
            for name, small, large in zip(pages, *measured, strict=True)
        ),
    )


_ADMIN_LISTS = {
    "matches": "games/match",
    "rooms": "games/room",
    "users": "accounts/user",
    "competitions": "games/competition",
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        backstage.set_up(site_environment(folder))
        _main()
