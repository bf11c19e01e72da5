"""What comes with a turn, so that 提示, 带牌, a first tap and a play's name need no round trip."""

from collections.abc import Iterable
from typing import Any

from django.utils import translation

from dtz_site.common.fragments import cached, page_language
from games.engine import Cards, Play, View, format_cards
from games.engine.cards import SUIT_LETTERS
from games.models import Match
from games.table import Table, actions
from games.table.hand_groups import groups_of
from games.teacher import picking
from games.teacher.words import words_of_advice, words_of_exception
from games.words import play_name

Readings = dict[str, tuple[str, ...] | None]
"""By its cards: a play's name, and any kickers with the name that they give it.

 None leaves them to be asked about."""

_MOST_NAMED = 20
NO_HELP = dict.fromkeys(("hint", "picks", "readings"))


def turn_help(table: Table, user_id: int, language: str) -> dict[str, Any]:
    hints, groups = actions.Hint().answer(table, user_id), groups_of(table.seat_of(user_id))
    free = picking.beside_groups(hints.view, groups)
    picks = picking.tap_help(free)
    raised = [
        *(each.cards for each in hints.advice),
        *hints.plays[:_MOST_NAMED],
        *groups,
        *(picks.answers.values() if picks else ()),
    ]
    answers = picks and {str(card): format_cards(cards) for card, cards in picks.answers.items()}
    with translation.override(language):
        return {
            "hint": hint_of(hints, table),
            "picks": picks and {**picks._asdict(), "answers": answers},
            "readings": _by_ranks(free) | _of_identical(hints.view) | readings_of(free, raised),
        }


def hint_of(hints: actions.Hints, table: Table) -> dict[str, Any]:
    """With `tells`, the page says so when it is shown: that takes the match off the ladder."""
    reasons = {format_cards(each.cards): words_of_advice(each, hints.view) for each in hints.advice}
    if hints.exception:
        (best,), view = hints.advice, hints.view
        reasons = dict.fromkeys(
            reasons, words_of_exception(hints.exception, best, view, table.room.show_counts)
        )
    return {
        "hints": [*filter(None, reasons), *map(format_cards, hints.plays)],
        "reasons": reasons,
        "passes": bool(hints.advice) and not hints.advice[0].cards,
        "tells": bool(hints.advice) and table.live.match.ladder == Match.Ladder.EITHER_WAY,
    }


def readings_of(view: View, plays: Iterable[Cards]) -> Readings:
    readings: Readings = {}
    for cards in dict.fromkeys(filter(None, plays)):
        if play := picking.reading(view, cards):
            readings[format_cards(play.cards)] = _reading(view, play)
    return readings


def _by_ranks(view: View) -> Readings:
    """Under keys such as `5 5 5`, for whichever suits she raises."""
    plays = picking.bare_plays(view)
    return {
        " ".join([str(card).rstrip(SUIT_LETTERS) for card in play.cards]): _reading(view, play)
        for play in plays
    }


def _of_identical(view: View) -> Readings:
    """Three of one suit do not read as their ranks do."""
    stacks = [(card,) * 3 for card in dict.fromkeys(view.hand) if view.hand.count(card) >= 3]
    return {**dict.fromkeys(map(format_cards, stacks)), **readings_of(view, stacks)}


def _reading(view: View, play: Play) -> tuple[str, ...]:
    kickers = picking.kickers_for(view, play.cards) if picking.takes_kickers(view, play) else ()
    language = page_language()
    if laden := kickers and picking.reading(view, play.cards + kickers):
        return _name(language, play), format_cards(kickers), _name(language, laden)
    return (_name(language, play),)


_name = cached(8192)(play_name)
