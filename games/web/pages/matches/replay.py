"""Stepping through a match on the live table's own felt, and playing on from any position."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.links import shareable
from games import actions
from games.history.replays import Replay
from games.models import Preferences
from games.models.occupant import BOT_LEVELS, OFFERED_LEVELS
from games.web.pages.rooms.room_access import play_bots
from games.web.screen import felt, fragments, short_names
from games.web.screen.frames import frame, slots
from games.web.screen.screens import Screen
from games.web.wording import page_language

from .match_access import Source, match_view

_MOST_DEALS_COPIED = 50


class Place(NamedTuple):
    deal: int
    move: int
    seat: int
    open: int

    @property
    def query(self) -> str:
        return "?" + urlencode(self._asdict())


def _place(query: QueryDict, source: Source) -> Place:
    """Out of range is the nearest that exists."""

    def number(name: str, default: int, low: int, high: int) -> int:
        text = query.get(name, "")
        return min(high, max(low, int(text))) if text.isdecimal() and len(text) < 10 else default

    deal = number("deal", 1, 1, source.replay.deal_count)
    seat = number("seat", source.my_seat or 0, 0, len(source.sitters) - 1)
    return Place(deal, number("move", 0, 0, source.replay.length(deal)), seat, number("open", 0, 0, 1))


def _steps(replay: Replay, place: Place) -> dict[str, Place | None]:
    """Where each button leads. Stepping runs on from one deal into the next."""
    deal, move, length = place.deal, place.move, replay.length(place.deal)
    stops = [0, *replay.trick_ends(deal), length]
    deal_before = place._replace(deal=deal - 1, move=replay.length(deal - 1)) if deal > 1 else None
    deal_after = place._replace(deal=deal + 1, move=0) if deal < replay.deal_count else None
    return {
        "deal_back": place._replace(move=0) if move else deal_before and deal_before._replace(move=0),
        "trick_back": place._replace(move=max(stop for stop in stops if stop < move))
        if move
        else deal_before,
        "back": place._replace(move=move - 1) if move else deal_before,
        "on": place._replace(move=move + 1) if move < length else deal_after,
        "trick_on": place._replace(move=min(stop for stop in stops if stop > move))
        if move < length
        else deal_after,
        "deal_on": deal_after or (place._replace(move=length) if move < length else None),
    }


def _screen(source: Source, place: Place, language: str) -> Screen:
    game, names = source.replay.position(place.deal, place.move), felt.names_of(source.sitters, language)
    view = game.view(place.seat)
    short = short_names.fitted(names, 4)
    hands = [(short[seat], game.view(seat).hand) for seat in range(len(names)) if place.open]
    drawn = felt.Felt(view, source.sitters, language, show_counts=True)
    parts = {
        **drawn.parts_for(view),
        "info": fragments.render(
            "history/replay_info.html", language, place=place, length=source.replay.length(place.deal)
        ),
        "controls": fragments.render(
            "history/replay_controls.html", language, **_steps(source.replay, place)
        ),
        "all-hands": fragments.render("history/all_hands.html", language, hands=hands),
        "replay-options": fragments.render(
            "history/replay_options.html",
            language,
            place=place,
            seats=[(name, place._replace(seat=seat)) for seat, name in enumerate(names)],
            toggled=place._replace(open=1 - place.open),
        ),
    }
    state = {
        "screen": "table",
        "players": len(names),
        "deal": place.deal,
        "version": place.move,
        "query": place.query,
        "open": place.open,
        "seat": place.seat,
        "turn": None if view.to_move is None else felt.position_of(view, view.to_move),
        "effects": drawn.effects_for(view),
    }
    return Screen(parts, state)


@match_view
def replay(request: HttpRequest, source: Source) -> HttpResponse:
    if not source.replay.deal_count:
        messages.info(request, _("There is no finished deal to replay yet."))
        return redirect("match", source.key)
    screen = _screen(source, _place(request.GET, source), page_language())
    if "frame" in request.GET:
        return HttpResponse(
            frame({"state": screen.state}, slots(screen.parts)), content_type="text/plain; charset=utf-8"
        )
    context = {
        "source": source,
        "parts": screen.for_page(),
        "header": {"state": screen.state},
        "link": shareable(request, request.path),
        "levels": OFFERED_LEVELS,
        "preferences": {"instance": Preferences.of(request.user.pk)},
    }
    return render(request, "history/replay.html", context)


@require_POST
@match_view
def play_on(request: HttpRequest, source: Source) -> HttpResponse:
    if not source.replay.deal_count:
        return redirect("match", source.key)
    place, level = _place(request.GET, source), request.POST.get("level", "")
    if obstacle := _obstacle_to_playing_on(source, place):
        messages.error(request, obstacle)
        return redirect("match", source.key)
    record, level = source.replay.up_to(place.deal, place.move), level if level in BOT_LEVELS else "normal"
    room = play_bots(request, lambda user: actions.play_on(user, record, place.seat, level))
    return redirect(room) if room else redirect("match", source.key)


def _obstacle_to_playing_on(source: Source, place: Place) -> str:
    if source.match and source.match.sealed:
        return _("Other tables are still playing these cards. It opens when the round has ended.")
    if source.replay.position(place.deal, place.move).status != "in_progress":
        return _("The match is over at this point. Step back to play on from earlier.")
    if place.deal > _MOST_DEALS_COPIED:
        return _("You can play on from the first %d deals only.") % _MOST_DEALS_COPIED
    return ""
