"""Asking the judge while a page waits. Only views on the `JUDGE` lane may."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import F, Q
from django.http import HttpRequest

from dtz_site.common import limits
from dtz_site.common.child_process import ChildFailed, ChildProcess
from games.engine import Cards, parse_cards
from games.models import DailyDeal, Deal
from games.refusals import Code, Refused

Answer = TypeVar("Answer")

_judge = ChildProcess(niceness=7, patience_seconds=15)


def consult(request: HttpRequest, question: Callable[..., Answer], *arguments: Any) -> Answer:
    """Raises Refused."""
    if not limits.QUESTIONS.allows(request.user.pk or limits.address_of(request)):
        raise Refused(Code.TOO_MANY_TRIES)
    try:
        return _judge.run(question, *arguments)
    except ChildFailed:
        raise Refused(Code.JUDGE_IS_BUSY) from None


def is_still_played(hands: tuple[Cards, ...]) -> bool:
    """Whether any of these is a hand that someone holds, or has yet to play. An upload could copy one."""
    live = Q(match__ending="", score__isnull=True, number__gte=F("match__deal_number")) | Q(
        match__sealed=True
    )
    dealt = [*Deal.objects.filter(live).values_list("hands", flat=True)]
    dealt += DailyDeal.objects.filter(day=DailyDeal.today()).values_list("hands", flat=True)
    asked = {_ranks(hand) for hand in hands}
    return any(_ranks(parse_cards(hand)) in asked for each in dealt for hand in each)


def _ranks(hand: Cards) -> tuple[int, ...]:
    return tuple(sorted(card.rank for card in hand))
