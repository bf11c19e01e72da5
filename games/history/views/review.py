"""A review of my play: asking for it, following it, and trying a finding again."""

from collections import Counter
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dtz_site.common import fragments, lanes, limits
from dtz_site.common.fragments import page_language
from games.engine import BadInput, IllegalMove, format_cards, parse_cards
from games.history import reviews
from games.history.consulting import consult
from games.history.reviews import Finding, findings_of
from games.live.screen import felt
from games.live.screen.screens import Screen
from games.models import Match, Review
from games.refusals import Refused, refusal_of, words_for
from games.teacher import asking
from games.teacher.mistakes import Mistake, mistake_in
from games.teacher.thumb import are_alike
from games.teacher.words import describe, words_of_comparison, words_of_line

from .access import Source, match_view
from .places import Place, frame_of, place_in, screen_at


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


@lanes.served_by(lanes.JUDGE)
@require_POST
@match_view
def retry(request: HttpRequest, source: Source) -> HttpResponse:
    """Another move in place of a mistake. The answer is a frame."""
    found = _my_review(request, source) if _may_review(source) else None
    findings = _listed(found, source)
    place = place_in(request.GET, source) if findings else None
    finding = next(
        (each.finding for each in findings if each.place == place and not each.finding.is_good), None
    )
    if not (found and place and finding):
        raise PermissionDenied
    is_solved, verdict = _verdict(request, finding.mistake)
    if is_solved and "practice" in request.GET:
        reviews.note_practised(found.pk, finding)
    return frame_of(finding_screen(request, source, findings, place, is_solved, verdict))


def finding_screen(
    request: HttpRequest,
    source: Source,
    findings: list[Listed],
    place: Place,
    is_answered: bool,
    verdict: str = "",
) -> Screen:
    at = [each.place for each in findings].index(place)
    finding, language = findings[at].finding, page_language()
    mistake, is_answered = finding.mistake, is_answered or finding.is_good
    names = felt.names_of(language, source.sitters).whole
    context = {
        "each": findings[at],
        "following": findings[at + 1] if at + 1 < len(findings) else None,
        "is_practice": "practice" in request.GET,
        "is_answered": is_answered,
        "verdict": verdict,
        "why": describe(mistake) or words_of_line(finding.line, mistake.view, names),
        "may_pass": mistake.view.may_pass,
        "number": at + 1,
        "count": len(findings),
    }
    parts = {
        slot: fragments.render(f"history/finding_{piece}.html", **context)
        for slot, piece in (("play-me", "played"), ("banner", "words"), ("controls", "controls"))
    }
    drawn = screen_at(source, place, source.replay.position(place.deal, place.move), language)
    state = {"effects": None, "answer": format_cards(mistake.better) if is_answered else None}
    return Screen(drawn.parts | parts, drawn.state | state)


def _verdict(request: HttpRequest, made: Mistake) -> tuple[bool, str]:
    """Whether the try ends the question, and what to say of it."""
    view, played = made.view, made.played.cards if made.played else ()
    try:
        cards = parse_cards(request.POST.get("cards", "")[: limits.FRAME_CHARACTERS])
        if Counter(cards) - Counter(view.hand) or not (cards or view.may_pass):
            return False, _("Choose cards from your hand.")
        if are_alike(view, cards, played):
            return False, _("That is the move that you made.")
        if are_alike(view, cards, made.better):
            return True, _("You found it!")
        comparison = consult(request, asking.compare, view, cards, played, made.better)
    except BadInput:
        return False, _("Choose cards from your hand.")
    except IllegalMove as error:
        return False, words_for(refusal_of(error, view))
    except Refused as refusal:
        return False, words_for(refusal)
    is_solved = comparison.over_played > 0 and not comparison.short_of_best
    why = "" if is_solved else describe(mistake_in(view, cards, made.better))
    return is_solved, f"{words_of_comparison(comparison)} {why}".strip()
