"""Going through a player's decisions with the judge, a few at a time, and what that finds."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, NotRequired, TypedDict

from django.db import Error as DatabaseFault
from django.db.models import F

from dtz_site.common.child_process import ChildProcess
from dtz_site.common.db import atomically
from games import engine
from games.engine import Play, View, parse_cards
from games.models import Match, Move, Review
from games.table.store import notify
from games.teacher.asking import appraise, triage
from games.teacher.mistakes import Mistake, mistake_in
from games.teacher.opinions import Line

from .replays import Replay, replay_of

logger = logging.getLogger(__name__)

MOST_MISTAKES, MOST_GOOD_MOVES = 10, 3
_DECISIONS_A_TASK = 6
_MOST_FAILURES = 3
_REVIEWS_PRACTISED = 30

_reviewer = ChildProcess(niceness=12, patience_seconds=90)


class Stored(TypedDict):
    deal: int
    move: int
    """How many of the deal's moves came before."""
    gain: int
    better: NotRequired[str]
    """Of a mistake; a good move has `worse`."""
    worse: NotRequired[str]
    line: NotRequired[list[tuple[int, str]]]
    practised: NotRequired[bool]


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
        # The seat's view is all that the judge gets: it knows what the player knew, and no more.
        found = _reviewer.run(appraise, *replay.decision(deal, move))
        if found is None:
            continue
        other, line = (
            engine.format_cards(found.other),
            [(seat, engine.format_cards(cards)) for seat, cards in found.line],
        )
        stored = Stored(deal=deal, move=move, gain=found.gain, line=line)
        if found.is_good:
            review.good_moves.append({**stored, "worse": other})
        else:
            review.findings.append({**stored, "better": other})
    Review.objects.filter(pk=review.pk, done=done).update(
        failures=0,
        decisions=decisions,
        done=done + len(batch),
        findings=review.findings,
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
    line: Line

    @property
    def view(self) -> View:
        return self.mistake.view

    @property
    def played(self) -> Play | None:
        return self.mistake.preferred if self.is_good else self.mistake.played


def findings_of(review: Review, replay: Replay) -> list[Finding]:
    """The mistakes in the order of play, and then the good moves."""
    findings, place = [], itemgetter("deal", "move")
    for stored in sorted(_greatest(review.findings, MOST_MISTAKES), key=place) + sorted(
        review.good_moves, key=place
    ):
        view, played = replay.decision(stored["deal"], stored["move"])
        is_good = "worse" in stored
        worse, better = (
            (parse_cards(stored["worse"]), played) if is_good else (played, parse_cards(stored["better"]))
        )
        line = tuple((seat, parse_cards(cards)) for seat, cards in stored.get("line", ()))
        mistake = mistake_in(view, worse, better)
        findings.append(Finding(stored["deal"], stored["move"], stored["gain"], is_good, mistake, line))
    return findings


def points_lost_a_deal(user_id: int, most: int) -> list[int]:
    """In each of her latest matches that has been reviewed to the end, the oldest first."""
    whole = Review.objects.of(user_id).filter(pending=False, failures=0, done__gt=0).order_by("-match")
    reviews = list(whole.values_list("findings", "match__deal_number")[:most])
    return [round(sum(each["gain"] for each in findings) / deals) for findings, deals in reversed(reviews)]


def to_practise(user_id: int | None) -> list[tuple[Match, int, int]]:
    """The mistakes that she has not yet put right in practice: each one's match, deal and move."""
    reviews = Review.objects.of(user_id).filter(pending=False).select_related("match").order_by("-id")
    return [
        (review.match, each["deal"], each["move"])
        for review in reviews.defer("decisions")[:_REVIEWS_PRACTISED]
        for each in _greatest(review.findings, MOST_MISTAKES)
        if not each.get("practised")
    ]


def note_practised(review_id: int, finding: Finding) -> None:
    def note() -> None:
        for review in Review.objects.select_for_update().filter(pk=review_id, pending=False):
            for stored in review.findings:
                if (stored["deal"], stored["move"]) == (finding.deal, finding.move):
                    stored["practised"] = True
            review.save(update_fields=["findings"])

    atomically(note)
