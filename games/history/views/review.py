"""A review of my play: asking for it, following it, and trying a finding again."""

from collections import Counter
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from dtz_site.common import fragments, limits
from games.engine import BadInput, IllegalMove, format_cards, parse_cards
from games.history import reviews
from games.history.reviews import Finding, Try, findings_of, judge
from games.live.screen.screens import Screen
from games.models import Match, Review
from games.refusals import refusal_of, words_for
from games.teacher.mistakes import Mistake
from games.teacher.words import describe

from .access import Source, match_view
from .places import Place


class Listed(NamedTuple):
    finding: Finding
    place: Place
    replay: str
    """The address of the position before the move."""

    @property
    def opening(self) -> str:
        return f"{self.replay}&finding={'answer' if self.finding.is_good else 'try'}"


@match_view
def review(request: HttpRequest, source: Source) -> HttpResponse:
    user_id = request.user.pk
    if not (_may_review(source) and source.match and user_id):
        raise PermissionDenied
    if request.method != "POST":
        return render(request, "history/review.html", {"source": source, **review_context(request, source)})
    if limits.REVIEWS.allows(user_id):
        reviews.request_review(source.match, user_id)
    else:
        messages.error(request, _("You have asked for many reviews. Try again in an hour."))
    return redirect(f"{source.match.get_absolute_url()}#review")


def review_context(request: HttpRequest, source: Source) -> dict[str, Any]:
    if not (_may_review(source) and source.match and request.user.pk):
        return {"may_review": False}
    found = _my_review(request, source)
    findings = _listed(found, source)
    own, made_for_me = reviews.count_moves(source.match, request.user.pk)
    return {
        "may_review": True,
        "review": found,
        "own_moves": own,
        "made_for_me": made_for_me,
        "mistakes": [each for each in findings if not each.finding.is_good],
        "good_moves": [each for each in findings if each.finding.is_good],
    }


def my_findings(request: HttpRequest, source: Source) -> list[Listed]:
    return _listed(_my_review(request, source), source) if _may_review(source) else []


def _may_review(source: Source) -> bool:
    is_over = source.match is not None and source.match.status != Match.Status.IN_PROGRESS
    return is_over and source.my_seat is not None


def _my_review(request: HttpRequest, source: Source) -> Review | None:
    return Review.objects.of(request.user.pk).filter(match=source.match).first()


def _listed(found: Review | None, source: Source) -> list[Listed]:
    findings = findings_of(found, source.replay) if found else []
    places = [Place(each.deal, each.move, each.view.seat or 0) for each in findings]
    return [
        Listed(each, place, place.address(source.key)) for each, place in zip(findings, places, strict=True)
    ]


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
