"""Asking for a review of my play, and following it."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games import limits
from games.history import reviews
from games.history.findings import Finding, findings_of
from games.models import Match, Review

from .match_access import Source, match_view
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
    if not (_may_review(source) and source.match):
        return {"may_review": False}
    found = _my_review(request, source)
    findings = _listed(found, source)
    own, made_for_me = reviews.count_moves(source.match, request.user.pk or 0)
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
    return Review.objects.filter(match=source.match, user_id=request.user.pk or 0).first()


def _listed(found: Review | None, source: Source) -> list[Listed]:
    findings = findings_of(found, source.replay) if found else []
    places = [Place(each.deal, each.move, each.view.seat or 0) for each in findings]
    return [
        Listed(each, place, place.address(source.key)) for each, place in zip(findings, places, strict=True)
    ]
