"""The named sets of options that a club plays by."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet

from dtz_site.common import limits
from games.models import Club, Room, RuleSet
from games.refusals import Code, Refused
from games.table import changing
from games.table.actions.hosting import change_options

from .models import changing_club


def in_use(club: Club) -> QuerySet[RuleSet]:
    return club.rule_sets.filter(retired=False)


def add(club_id: int, name: str, options: Mapping[str, Any]) -> None:
    with changing_club(club_id) as club:
        kept = list(in_use(club))
        # A form that was sent twice.
        if any((each.name, each.options) == (name, options) for each in kept):
            return
        if len(kept) >= limits.RULE_SETS_A_CLUB:
            raise Refused(Code.TOO_MANY_RULE_SETS, most=limits.RULE_SETS_A_CLUB)
        club.rule_sets.create(name=name, options=options)


def change(rule_set: RuleSet, name: str, options: Mapping[str, Any]) -> None:
    """Its waiting tables change with it, unless they seat too many. A table in play keeps its rules."""
    with changing_club(rule_set.club_id):
        RuleSet.objects.filter(pk=rule_set.pk).update(name=name, options=options)
    waiting = Room.objects.filter(club=rule_set.club_id, status=Room.Status.WAITING, rule_set=rule_set)
    for room_id in list(waiting.values_list("pk", flat=True)):
        with suppress(Refused), changing(room_id) as table:
            if table.room.status == Room.Status.WAITING:
                change_options(table, options)


def retire(rule_set: RuleSet) -> None:
    with changing_club(rule_set.club_id) as club:
        if not in_use(club).exclude(pk=rule_set.pk).exists():
            raise Refused(Code.LAST_RULE_SET)
        RuleSet.objects.filter(pk=rule_set.pk).update(retired=True)
