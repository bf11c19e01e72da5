"""What follows from a settled match, in its transaction."""

from typing import Any

from django.dispatch import receiver

from games.models import Match
from games.ratings import skill, statistics
from games.table.signals import match_settled


@receiver(match_settled)
def count_match(match: Match, **_: Any) -> None:
    skill.rate_next(match)
    statistics.count(match)
