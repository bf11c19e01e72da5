"""What clubs need to hear of: settled matches."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from games import engine
from games.models import Match
from games.table.signals import match_settled

from . import counting
from .locking import changing_club


@receiver(match_settled)
def count_match(match: Match, deals: Sequence[engine.Match], **_: Any) -> None:
    if match.room.rule_set_id and match.room.club_id:
        with changing_club(match.room.club_id) as club:
            counting.count(club, match, deals)
