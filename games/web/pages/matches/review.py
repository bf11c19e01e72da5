"""Asking for a review of my play, and following it."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games import limits
from games.engine import Cards, Play, View, parse_cards, read_play
from games.history import reviews
from games.models import Match, Review

from .match_access import Source, match_view


@match_view
def review(request: HttpRequest, source: Source) -> HttpResponse:
    context, user_id = review_context(request, source), request.user.pk
    if not (context["may_review"] and source.match and user_id):
        raise PermissionDenied
    if request.method != "POST":
        return render(request, "history/review.html", {"source": source, **context})
    if limits.REVIEWS.allows(user_id):
        reviews.request_review(source.match, user_id)
    else:
        messages.error(request, _("You have asked for many reviews. Try again in an hour."))
    return redirect(f"{source.match.get_absolute_url()}#review")


def review_context(request: HttpRequest, source: Source) -> dict[str, Any]:
    match = source.match
    if match is None or source.my_seat is None or match.status == Match.Status.IN_PROGRESS:
        return {"may_review": False}
    found = Review.objects.filter(match=match, user_id=request.user.pk or 0).first()
    findings = (
        sorted(found.findings, key=lambda each: (each["deal"], each["move"]))
        if found and not found.pending
        else []
    )
    return {
        "may_review": True,
        "review": found,
        "findings": [_shown(source, finding) for finding in findings],
    }


def _shown(source: Source, finding: dict[str, Any]) -> dict[str, Any]:
    game = source.replay.position(finding["deal"], finding["move"])
    view, played = (
        game.view(game.to_move),
        source.replay.record.deals[finding["deal"] - 1].moves[finding["move"]],
    )
    return {
        **finding,
        "view": view,
        "played": _read(view, played),
        "better": _read(view, parse_cards(finding["better"])),
    }


def _read(view: View, cards: Cards) -> Play | None:
    return read_play(view.rules, cards, view.to_beat) if cards else None
