"""Stepping through a match on the live table's own felt."""

from itertools import starmap
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.links import shareable
from games import engine
from games.models import Preferences
from games.models.occupant import BOT_LEVELS
from games.web.screen import felt, fragments
from games.web.screen.frames import frame, slots
from games.web.screen.reel import reel_of
from games.web.screen.screens import Screen
from games.web.wording import page_language

from .finding import finding_screen
from .match_access import Source, match_view
from .places import Place, place_in, screen_at, stops_around
from .review import Listed, my_findings


@match_view
def replay(request: HttpRequest, source: Source) -> HttpResponse:
    """A page, or for its scripts one position's `frame` or the whole deal's `reel`."""
    if not source.replay.deal_count:
        messages.info(request, _("There is no finished deal to replay yet."))
        return redirect("match", source.key)
    place, findings = place_in(request.GET, source), my_findings(request, source)
    if "reel" in request.GET:
        return JsonResponse(_reel(source, place, findings), json_dumps_params={"separators": (",", ":")})
    game = source.replay.position(place.deal, place.move)
    screen = screen_at(source, place, game, page_language())
    shows_finding = "finding" in request.GET and any(each.place == place for each in findings)
    if shows_finding:
        screen = finding_screen(screen, findings, place, request.GET)
    if "frame" in request.GET:
        text = frame({"state": screen.state}, slots(screen.parts))
        return HttpResponse(text, content_type="text/plain; charset=utf-8")
    context = {
        "source": source,
        "parts": screen.for_page(),
        "header": {"state": screen.state},
        "preferences": {"instance": Preferences.of(request.user.pk)},
    }
    if shows_finding:
        return render(request, "history/finding.html", context)
    context |= {
        "reel": _reel(source, place, findings),
        "names": felt.names_of(page_language(), source.sitters).whole,
        "link": shareable(request, request.path),
        "levels": BOT_LEVELS,
    }
    return render(request, "history/replay.html", context)


def _reel(source: Source, start: Place, findings: list[Listed]) -> dict[str, Any]:
    language, found_at = page_language(), {each.place: each for each in findings}

    def screen(move: int, game: engine.Match) -> Screen:
        place = start._replace(move=move)
        drawn, listed = screen_at(source, place, game, language), found_at.get(place._replace(open=0))
        drawn.parts["found"] = fragments.render("history/found.html", each=listed) if listed else ""
        return drawn

    screens = starmap(screen, enumerate(source.replay.positions(start.deal)))
    return {**reel_of(screens), "stops": stops_around(source.replay, start.deal)}
