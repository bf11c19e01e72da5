"""Rotations played in child processes. Each depends only on the seed and its number, so any child will do."""

import random
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import cache

from games.children import Children
from games.engine import Rules

from .contest import Contest, CpuUse, Outcome, bot_named

_QUEUED_A_JOB = 16


class Workers(Children):
    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._most_queued = _QUEUED_A_JOB * jobs

    def check(self, bots: Iterable[str]) -> None:
        """Raises ValueError for the first that can't be loaded."""
        self.submit(_load, list(bots)).result()

    def play(self, rotations: Iterable[tuple[Contest, int]]) -> Iterator[Outcome]:
        """In the order given, and so is a BotFault. The time taken is added to each contest's `cpu`."""
        queued: deque[tuple[Contest, Future[tuple[Outcome, dict[str, CpuUse]]]]] = deque()
        for contest, number in rotations:
            queued.append((contest, self.submit(_rotation, replace(contest, cpu={}), number)))
            if len(queued) == self._most_queued:
                yield _collected(*queued.popleft())
        for each in queued:
            yield _collected(*each)


def _collected(contest: Contest, work: "Future[tuple[Outcome, dict[str, CpuUse]]]") -> Outcome:
    outcome, cpu = work.result()
    for bot, use in cpu.items():
        contest.cpu.setdefault(bot, CpuUse()).merge(use)
    return outcome


def _load(bots: list[str]) -> None:
    for bot in bots:
        bot_named(bot)


def _rotation(contest: Contest, number: int) -> tuple[Outcome, dict[str, CpuUse]]:
    _warm_up(contest.rules, contest.challenger, contest.opponent)
    # For the bot that calls `random.choice` where it means `rng.choice`.
    random.seed(f"{contest.seed} {number}")
    return contest.rotation(number), contest.cpu


@cache
def _warm_up(rules: Rules, challenger: str, opponent: str) -> None:
    Contest(rules, challenger, opponent, seed=0).warm_up()
