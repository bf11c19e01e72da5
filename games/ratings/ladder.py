"""段位: a person's rank from her matches against bots, by Elo. The bots' own points never move."""

from bisect import bisect_right
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from games.models import Match, Result
from games.table.signals import match_settled

BOT_POINTS = {"beginner": 1025, "normal": 1200, "hard": 1450}
"""From their matches in the arena: docs/performance.md."""
_START = 1100
# A newcomer's rank moves faster, so that an expert soon meets `hard`.
_FIRST_MATCHES, _FIRST_STEP, _STEP = 10, 80, 32
_FLOORS = range(1000, 1601, 75)
_TITLES = (
    *(_("Novice"), _("1 dan"), _("2 dan"), _("3 dan"), _("4 dan")),
    *(_("5 dan"), _("6 dan"), _("7 dan"), _("8 dan"), _("9 dan")),
)


class Rank(NamedTuple):
    points: int = _START
    matches: int = 0

    @property
    def title(self) -> str:
        return str(_TITLES[bisect_right(_FLOORS, self.points)])

    @property
    def level(self) -> str:
        """Of the bots that are nearest to her."""
        return min(BOT_POINTS, key=lambda level: abs(BOT_POINTS[level] - self.points))


def steps_of(user_id: int | None) -> QuerySet[Result]:
    """The results that moved her rank, in order."""
    return Result.objects.filter(user=user_id or 0, rank_after__isnull=False).order_by("id")


def rank_of(user_id: int | None) -> Rank:
    last = steps_of(user_id).values_list("rank_after", flat=True).last()
    return Rank() if last is None else Rank(last, steps_of(user_id).count())


@receiver(match_settled)
def climb(match: Match, **_: Any) -> None:
    if match.ladder and match.players.count() == match.results.count():
        for result in match.results.filter(user__isnull=False):
            _step(result, rank_of(result.user_id))


def work_out_again(user_id: int) -> None:
    """After a merge has put two people's matches together."""
    rank = Rank()
    for result in steps_of(user_id):
        rank = _step(result, rank)


def _step(mine: Result, before: Rank) -> Rank:
    match, results = mine.match, list(mine.match.results.all())
    won = mine.won / len({each.side for each in results if each.won}) if match.is_decided else 0
    step = _FIRST_STEP if before.matches < _FIRST_MATCHES else _STEP
    change = round(step * (won - _chance(mine, results, before.points)))
    mine.rank_change = min(change, 0) if match.ladder == Match.Ladder.NO_GAIN else change
    mine.rank_after = before.points + mine.rank_change
    mine.save(update_fields=["rank_after", "rank_change"])
    return Rank(mine.rank_after, before.matches + 1)


def _chance(mine: Result, results: Sequence[Result], points: int) -> float:
    """Of winning. A side is as strong as the mean of its seats."""
    odds = {
        side: 10 ** (fmean(BOT_POINTS.get(each.bot, points) for each in results if each.side == side) / 400)
        for side in {each.side for each in results}
    }
    return float(odds[mine.side] / sum(odds.values()))
