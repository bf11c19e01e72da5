"""Going through a player's decisions with the hard bot, a few at a time."""

import logging
from collections import Counter
from random import Random

from django.db import Error as DatabaseFault
from django.db.models import F

from games import engine
from games.bots.appraisal import appraise
from games.child_process import ChildProcess
from games.models import Match, Move, Review
from games.table.store import notify

from .replays import replay_of

logger = logging.getLogger(__name__)

SHOWN = 5
MUCH_BETTER_POINTS = 20
_DECISIONS_A_TASK = 6
_MOST_FAILURES = 3

_reviewer = ChildProcess(niceness=15, patience_seconds=30)


def request_review(match: Match, user_id: int) -> Review:
    """Of the moves that the person made themselves, in a match that is over. Restarts one that failed."""
    holders = list(match.players.all())
    decisions, made = [], Counter[int]()
    for move in match.moves.all():
        holder = [each for each in holders if each.index == move.seat and each.since_move < move.number][-1]
        if holder.user_id == user_id and move.by == Move.By.PERSON:
            decisions.append((move.deal_number, made[move.deal_number]))
        made[move.deal_number] += 1
    defaults = {"decisions": decisions, "pending": bool(decisions)}
    review, _created = Review.objects.get_or_create(match=match, user_id=user_id, defaults=defaults)
    Review.objects.filter(pk=review.pk, pending=False, failures__gt=0).update(pending=True, failures=0)
    return review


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
    done = review.done
    replay, batch = replay_of(review.match), review.decisions[done : done + _DECISIONS_A_TASK]
    for deal, move in batch:
        game, played = replay.position(deal, move), replay.record.deals[deal - 1].moves[move]
        # The seat's view is all that the bot gets: it knows what the player knew, and no more.
        advice = _reviewer.run(appraise, game.view(game.to_move), played, Random(f"{deal}/{move}"))
        if advice and advice.gain >= MUCH_BETTER_POINTS:
            finding = {
                "deal": deal,
                "move": move,
                "better": engine.format_cards(advice.cards),
                "gain": round(advice.gain),
            }
            review.findings.append(finding)
    findings = sorted(review.findings, key=lambda finding: -finding["gain"])[:SHOWN]
    now_done = done + len(batch)
    Review.objects.filter(pk=review.pk, done=done).update(
        failures=0, done=now_done, findings=findings, pending=now_done < len(review.decisions)
    )
    notify.work_is_due.set()
