"""A player who does whatever the coach says, and then asks for a review."""

from collections import Counter
from random import Random

from django.utils import translation

from games import bots
from games.bots.advice import reason_for
from games.engine import Match
from games.teacher import asking, thumb
from games.teacher.words import words_of_advice, words_of_exception
from tests.bots import claims


def follow(rules, seed):
    """Counts what happened in one match against `normal`. A false reason fails."""
    dice, game, seen = Random(f"coach {seed}"), Match.new(rules), Counter()
    while game.status == "in_progress":
        game = game.deal(rules.cut(dice.sample(rules.deck, len(rules.deck))))
        while (seat := game.to_move) is not None:
            view = game.view(seat)
            is_asked = seat == 0 and asking.has_a_choice(view)
            game = game.play(
                seat, _advised(game, view, seen) if is_asked else bots.choose("normal", view, dice)
            )
    return seen


def _advised(game, view, seen):
    counsel = asking.counsel(view)
    advice, rule = (
        bots.Advice(counsel.cards, reason_for(view, counsel.cards)),
        thumb.broken_by(view, counsel.cards),
    )
    with translation.override("en"):
        words = (
            words_of_exception(counsel, advice, view, True) if counsel.gain else words_of_advice(advice, view)
        )
    claims.check(words, game, counsel.cards)
    found = asking.appraise(view, counsel.cards)
    could_keep_to_it = any(not thumb.broken_by(view, cards) for cards in view.legal_moves())
    seen.update(
        decisions=1,
        faulted=bool(found and not found.is_good),
        exceptions=bool(counsel.gain),
        unexplained=bool(rule and could_keep_to_it and not counsel.gain),
    )
    return counsel.cards
