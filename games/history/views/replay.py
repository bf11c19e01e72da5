"""Stepping through a match on the live table's own felt, and playing on from any position."""

import re
from collections.abc import Hashable, Iterable
from itertools import starmap
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dtz_site.common import fragments
from dtz_site.common.fragments import page_language
from dtz_site.common.http import shareable
from games import engine
from games.history.consulting import is_still_played
from games.history.records import may_open
from games.live.screen import felt
from games.live.screen.screens import Screen
from games.models import Match, Preferences, Upload
from games.models.occupant import BOT_LEVELS
from games.refusals import Code, Refused, words_for
from games.rooms.access import play_bots
from games.table import actions

from .access import Source, match_view
from .places import Place, frame_of, place_in, screen_at, stops_around
from .review import Listed, finding_screen, my_findings

_BEFORE_A_CARD = re.compile('(?=<(?:button|span) class="card)')
_MOST_DEALS_COPIED = 50


@match_view
def replay(request: HttpRequest, source: Source) -> HttpResponse:
    """A page, or for its scripts one position's `frame` or the whole deal's `reel`."""
    if not source.replay.deal_count:
        messages.info(request, _("There is no finished deal to replay yet."))
        return redirect("match", source.key)
    place, findings = place_in(request.GET, source), my_findings(request, source)
    if "reel" in request.GET:
        return JsonResponse(_reel(source, place, findings), json_dumps_params={"separators": (",", ":")})
    shows_finding = "finding" in request.GET and any(each.place == place for each in findings)
    if shows_finding:
        screen = finding_screen(request, source, findings, place, request.GET["finding"] == "answer")
    else:
        screen = screen_at(source, place, source.replay.position(place.deal, place.move), page_language())
    if "frame" in request.GET:
        return frame_of(screen)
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


def reel_of(screens: Iterable[Screen]) -> dict[str, Any]:
    """A frame names a content for each slot, and a content is a list of pieces. Each is sent once."""
    pieces: dict[str, int] = {}
    contents: dict[Hashable, int] = {}
    frames = []
    for parts, state in screens:
        numbers = [contents.setdefault(content, len(contents)) for content in parts.values()]
        frames.append({"state": state, "contents": numbers})
    packed = [
        [pieces.setdefault(piece, len(pieces)) for piece in _BEFORE_A_CARD.split(str(content))]
        for content in contents
    ]
    return {"slots": list(parts), "frames": frames, "contents": packed, "pieces": list(pieces)}


@require_POST
@match_view
def play_on(request: HttpRequest, source: Source) -> HttpResponse:
    if not source.replay.deal_count:
        return redirect("match", source.key)
    place, level = place_in(request.GET, source), request.POST.get("level", "")
    if obstacle := _obstacle_to_playing_on(source, place):
        messages.error(request, obstacle)
        return redirect("match", source.key)
    record, level = source.replay.up_to(place.deal, place.move), level if level in BOT_LEVELS else "normal"
    room = play_bots(request, lambda user: actions.play_on(user, record, place.seat, level, source.key))
    return redirect(room) if room else redirect("match", source.key)


def _obstacle_to_playing_on(source: Source, place: Place) -> str:
    if source.match and source.match.sealed:
        return _("Other tables are still playing these cards. It opens when the round has ended.")
    if source.match and source.match.daily and not source.match.daily.is_over:
        return _("Others have yet to play today's deal. You can play on from it tomorrow.")
    if source.match is None and is_still_played(source.replay.record.deals[place.deal - 1].hands):
        return words_for(Refused(Code.STILL_PLAYED))
    if source.replay.position(place.deal, place.move).status != "in_progress":
        return _("The match is over at this point. Step back to play on from earlier.")
    if place.deal > _MOST_DEALS_COPIED:
        return _("You can play on from the first %d deals only.") % _MOST_DEALS_COPIED
    return ""


def origin_of(request: HttpRequest, source: Source) -> tuple[str, str, Place] | None:
    """The original's key, and the address and name of the position, for someone who may have that key."""
    if not (source.match and source.match.origin):
        return None
    key, deal, move = source.match.origin
    if original := Match.objects.filter(key=key).first():
        had_it = original.public or original.players.of(request.user.pk).exists()
        is_open = (had_it or source.my_seat is not None) and may_open(original, request.user.pk)
    else:
        is_open = source.my_seat is not None and Upload.objects.filter(key=key).exists()
    place = Place(deal, move, source.my_seat or 0)
    return (key, place.address(key), place) if is_open else None
