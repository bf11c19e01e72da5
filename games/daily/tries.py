"""The day's deal, and how the tries at it compare."""

from collections.abc import Sequence
from typing import NamedTuple

from games.engine import Cards, Match, Play, Rules, parse_cards
from games.engine.record import play_through
from games.history.replays import replay_of
from games.models import DailyDeal, Member, Result
from games.models.options import STANDARD
from games.table import matches
from games.teacher.thumb import play_of

OPTIONS = {**STANDARD, "max_deals": 1, "cap": None, "card_counter": True}
LEVEL, SEAT = "hard", 0
_MOST_COMPARED = 50


def todays_deal() -> DailyDeal:
    hands = matches.shuffled_hands(Rules.among(OPTIONS))
    return DailyDeal.objects.get_or_create(day=DailyDeal.today(), defaults={"hands": hands})[0]


def dealt(deal: DailyDeal) -> Match:
    return Match.new(Rules.among(OPTIONS), SEAT).deal(map(parse_cards, deal.hands))


class Parting(NamedTuple):
    """The first move that two tries made differently."""

    move: int
    mine: Play | None
    theirs: Play | None


class Try(NamedTuple):
    name: str
    lead: int | None
    """Over the other side, in points. None if it was given up."""
    key: str = ""
    by_bot: bool = False
    parting: Parting | None = None
    is_mine: bool = False


def moves_of(result: Result) -> Sequence[Cards]:
    return replay_of(result.match).record.deals[0].moves


def try_of(deal: DailyDeal, name: str, moves: Sequence[Cards], mine: Sequence[Cards]) -> Try:
    end = play_through(dealt(deal), moves)
    ours, theirs = map(sum, zip(*end.deal_scores[0][1:], strict=True))
    return Try(name, ours - theirs if end.to_move is None else None, parting=_parting(deal, mine, moves))


def _parting(deal: DailyDeal, mine: Sequence[Cards], theirs: Sequence[Cards]) -> Parting | None:
    """Other suits alone are no parting, unless the bots answered them differently."""
    game, of_suits = dealt(deal), None
    for number, (own, other) in enumerate(zip(mine, theirs, strict=False)):
        view = game.view(game.to_move)
        if sorted(own) != sorted(other):
            if view.seat != SEAT:
                return of_suits
            of_suits = Parting(number, play_of(view, own), play_of(view, other))
            if sorted(card.rank for card in own) != sorted(card.rank for card in other):
                return of_suits
        game = play_through(game, [own])
    return None


def first_result(deal: DailyDeal, user_id: int | None) -> Result | None:
    """After a merge she may have two."""
    return Result.objects.filter(match__daily=deal, user=user_id or 0).order_by("match").first()


def among_clubmates(deal: DailyDeal, mine: Result) -> list[Try]:
    """The best first. Theirs count only if they ended within the day, since the cards are open after it."""
    clubs = Member.objects.of(mine.user_id).current().values("club")
    names = dict(Member.objects.active().filter(club__in=clubs).values_list("user", "name"))
    ended = Result.objects.filter(match__daily=deal, user__in=names, match__ended_at__lt=deal.ends_at)
    results = {
        each.user_id: each for each in ended.select_related("match").order_by("-match")[:_MOST_COMPARED]
    }
    tries = [
        try_of(deal, names.get(user_id or 0, each.name), moves_of(each), moves_of(mine))._replace(
            key=each.match.key, by_bot=each.by_bot, is_mine=each == mine
        )
        for user_id, each in (results | {mine.user_id: mine}).items()
    ]
    return sorted(tries, key=lambda each: (each.lead is None, -(each.lead or 0)))
