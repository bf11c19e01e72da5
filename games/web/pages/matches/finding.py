"""One finding of a review, on the replay's felt: the question, another try, and the answer."""

from collections import Counter

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.bots.mistakes import Mistake
from games.engine import BadInput, IllegalMove, format_cards, parse_cards
from games.history.findings import Try, judge
from games.table.moves import refusal_of
from games.web.mistake_wording import describe
from games.web.refusal_wording import words_for
from games.web.screen import fragments
from games.web.screen.screens import Screen

from .places import Place
from .review import Listed


def finding_screen(felt: Screen, findings: list[Listed], place: Place, query: QueryDict) -> Screen:
    at = [each.place for each in findings].index(place)
    finding = findings[at].finding
    mistake, tried = finding.mistake, query.get("cards")
    is_solved, verdict = (
        _verdict(mistake, tried) if tried is not None and not finding.is_good else (False, "")
    )
    is_answered = is_solved or finding.is_good or query.get("finding") == "answer"
    context = {
        "each": findings[at],
        "following": findings[at + 1] if at + 1 < len(findings) else None,
        "is_answered": is_answered,
        "verdict": verdict,
        "why": describe(mistake),
        "may_pass": mistake.view.may_pass,
        "number": at + 1,
        "count": len(findings),
    }
    parts = {
        slot: fragments.render(f"history/finding_{piece}.html", **context)
        for slot, piece in (("play-me", "played"), ("banner", "words"), ("controls", "controls"))
    }
    state = {"effects": None, "answer": format_cards(mistake.better) if is_answered else None}
    return Screen(felt.parts | parts, felt.state | state)


def _verdict(made: Mistake, text: str) -> tuple[bool, str]:
    """Whether the try ends the question, and what to say of it."""
    try:
        cards = parse_cards(text)
        if Counter(cards) - Counter(made.view.hand) or not (cards or made.view.may_pass):
            return False, _("Choose cards from your hand.")
        outcome, tried = judge(made, cards)
    except BadInput:
        return False, _("Choose cards from your hand.")
    except IllegalMove as error:
        return False, words_for(refusal_of(error, made.view))
    words = {
        Try.FOUND: _("You found it!"),
        Try.AVOIDS_THE_FAULT: _("Yes, that avoids the mistake."),
        Try.REPEATED: _("That is the move that you made."),
        Try.FAULTY: _("Not that one. %(why)s") % {"why": describe(tried)},
        Try.OTHER: _("The bot found a different move."),
    }
    return outcome in (Try.FOUND, Try.AVOIDS_THE_FAULT), words[outcome]
