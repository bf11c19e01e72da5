"""Going through a player's decisions with the hard bot, a few at a time, and what that finds."""

import logging
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter
from random import Random
from typing import NamedTuple, TypedDict

from django.db import Error as DatabaseFault
from django.db.models import F

from dtz_site.common.child_process import ChildProcess
from games import engine
from games.bots import broken_shape
from games.engine import Cards, Play, View, parse_cards, read_play
from games.models import Match, Move, Review
from games.table.store import notify
from games.teacher.appraisal import appraise, triage
from games.teacher.mistakes import Mistake, faults_of, mistake_in

from .replays import Replay, replay_of

logger = logging.getLogger(__name__)

MOST_MISTAKES, MOST_GOOD_MOVES = 10, 3
_DECISIONS_A_TASK = 6
_MOST_FAILURES = 3

_reviewer = ChildProcess(niceness=15, patience_seconds=30)


class Stored(TypedDict):
    deal: int
    move: int
    """How many of the deal's moves came before."""
    gain: int


class StoredMistake(Stored):
    better: str


class StoredGoodMove(Stored):
    worse: str


def request_review(match: Match, user_id: int) -> Review:
    """Of the moves that the person made themselves, in a match that is over. Restarts one that failed."""
    decisions = [(deal, move) for deal, move, by in _moves_of(match, user_id) if by == Move.By.PERSON]
    defaults = {"decisions": decisions, "pending": bool(decisions)}
    review, _created = Review.objects.get_or_create(match=match, user_id=user_id, defaults=defaults)
    Review.objects.filter(pk=review.pk, pending=False, failures__gt=0).update(pending=True, failures=0)
    return review


def count_moves(match: Match, user_id: int) -> tuple[int, int]:
    """Those that the person made themselves, and those that autoplay or the clock made for them."""
    made = Counter(by for _deal, _move, by in _moves_of(match, user_id))
    return made[Move.By.PERSON], made[Move.By.AUTOPLAY] + made[Move.By.TIMEOUT]


def _moves_of(match: Match, user_id: int) -> Iterator[tuple[int, int, str]]:
    """While they held a seat: the deal, how many of its moves came before, and who made it."""
    holders, before = list(match.players.all()), Counter[int]()
    for number, deal, seat, by in match.moves.values_list("number", "deal_number", "seat", "by"):
        holder = [each for each in holders if each.index == seat and each.since_move < number][-1]
        if holder.user_id == user_id:
            yield deal, before[deal], by
        before[deal] += 1


def continue_review(review_id: int, done: int) -> None:
    unmoved = Review.objects.filter(pk=review_id, done=done, pending=True)
    review = unmoved.select_related("match").first()
    if review is None:
        return
    try:
        _go_on(review)
    except DatabaseFault:
        raise
    except Exception:
        logger.exception("Review %s failed at decision %s", review_id, done)
        unmoved.update(failures=F("failures") + 1, pending=review.failures + 1 < _MOST_FAILURES)


def _go_on(review: Review) -> None:
    done, replay = review.done, replay_of(review.match)
    decisions = review.decisions if done else _likeliest_first(replay, review.decisions)
    batch = decisions[done : done + _DECISIONS_A_TASK]
    for deal, move in batch:
        # The seat's view is all that the bot gets: it knows what the player knew, and no more.
        found = _reviewer.run(appraise, *replay.decision(deal, move), Random(f"{deal}/{move}"))
        if found is None:
            continue
        other, gain = engine.format_cards(found.other), round(found.gain)
        if found.is_good:
            review.good_moves.append(StoredGoodMove(deal=deal, move=move, gain=gain, worse=other))
        else:
            review.findings.append(StoredMistake(deal=deal, move=move, gain=gain, better=other))
    Review.objects.filter(pk=review.pk, done=done).update(
        failures=0,
        decisions=decisions,
        done=done + len(batch),
        findings=_greatest(review.findings, MOST_MISTAKES),
        good_moves=_greatest(review.good_moves, MOST_GOOD_MOVES),
        pending=done + len(batch) < len(decisions),
    )
    notify.work_is_due.set()


def _likeliest_first(replay: Replay, decisions: list[list[int]]) -> list[list[int]]:
    """So that the first findings come soon. Moves that were forced are left out."""
    suspect: list[list[int]] = []
    others: list[list[int]] = []
    for deal, group in groupby(decisions, itemgetter(0)):
        places, games, played = list(group), list(replay.positions(deal)), replay.record.deals[deal - 1].moves
        asked = [(games[move].view(games[move].to_move), played[move]) for _deal, move in places]
        for place, is_suspect in zip(places, _reviewer.run(triage, asked), strict=True):
            if is_suspect is not None:
                (suspect if is_suspect else others).append(place)
    return suspect + others


def _greatest(findings: list[Stored], most: int) -> list[Stored]:
    return sorted(findings, key=lambda finding: -finding["gain"])[:most]


class Finding(NamedTuple):
    deal: int
    move: int
    """How many of the deal's moves came before."""
    gain: int
    is_good: bool
    mistake: Mistake
    """For a good move, the mistake that was not made."""

    @property
    def view(self) -> View:
        return self.mistake.view

    @property
    def played(self) -> Play | None:
        return self.mistake.preferred if self.is_good else self.mistake.played


class Try(Enum):
    FOUND = auto()
    AVOIDS_THE_FAULT = auto()
    REPEATED = auto()
    FAULTY = auto()
    OTHER = auto()


def findings_of(review: Review, replay: Replay) -> list[Finding]:
    """The mistakes in the order of play, and then the good moves."""
    findings, place = [], itemgetter("deal", "move")
    for stored in sorted(review.findings, key=place) + sorted(review.good_moves, key=place):
        view, played = replay.decision(stored["deal"], stored["move"])
        is_good = "worse" in stored
        worse, better = (
            (parse_cards(stored["worse"]), played) if is_good else (played, parse_cards(stored["better"]))
        )
        findings.append(
            Finding(stored["deal"], stored["move"], stored["gain"], is_good, mistake_in(view, worse, better))
        )
    return findings


def judge(made: Mistake, cards: Cards) -> tuple[Try, Mistake]:
    """How a legal move compares with the mistake that was made, and its own fault beside the better move."""
    play = read_play(made.view.rules, cards, made.view.to_beat) if cards else None
    if play != made.played and _are_alike(made.view, play, made.preferred):
        return Try.FOUND, made
    tried = mistake_in(made.view, cards, made.better)
    if _are_alike(made.view, tried.played, made.played):
        return Try.REPEATED, tried
    if made.fault in faults_of(made.view, tried.played, made.preferred):
        return Try.FAULTY, tried._replace(fault=made.fault)
    if made.is_plain and not tried.is_plain:
        return Try.AVOIDS_THE_FAULT, tried
    return Try.FAULTY if tried.is_plain else Try.OTHER, tried


def _are_alike(view: View, one: Play | None, other: Play | None) -> bool:
    """Whether they differ at most in suits that do not matter."""

    def gist(play: Play | None) -> object:
        ranks = play and sorted(card.rank for card in play.cards)
        return play and (play.shape, ranks, broken_shape(view.rules, view.hand, play))

    return gist(one) == gist(other)
