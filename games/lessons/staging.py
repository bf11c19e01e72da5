"""A position on the table's own felt, with no room behind it: what static/js/staged.js asks for."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from dtz_site.common import limits
from games.engine import BadInput, Cards, IllegalMove, View, format_cards, parse_cards, read_play
from games.live.screen import felt
from games.live.screen.frames import slots
from games.live.screen.screens import Screen
from games.live.voice import clip_addresses
from games.models import Preferences
from games.refusals import refusal_of, words_for
from games.rooms.forms import PreferencesForm
from games.teacher import picking
from games.words import play_name

# Fetched side by side, as a room's are.
_MODULES = (
    *("asking", "effects", "gestures", "groups", "hand-layout", "motion", "on-its-way", "panels", "picking"),
    *("plays", "preferences", "readings", "screen", "second-tap", "selection", "sound", "turn", "voice"),
)


def state_of(drawn: felt.Felt, view: View, key: str, address: str) -> dict[str, Any]:
    return {
        "screen": "table",
        "players": view.rules.players,
        "seconds": 0,
        "deal": key,
        "version": f"{key}:{len(view.tricks)}:{len(view.trick)}",
        "address": address,
        "turn": None if view.to_move is None else felt.position_of(view, view.to_move),
        "effects": drawn.effects_for(view),
        "sheet": False,
    }


def page(request: HttpRequest, template: str, screen: Screen, **context: object) -> HttpResponse:
    context |= {
        "parts": screen.for_page(),
        "header": {"state": screen.state},
        "preferences": PreferencesForm(instance=Preferences.of(request.user.pk)),
        "modules": [f"js/table/{name}.js" for name in _MODULES],
        "clips": clip_addresses(),
    }
    return render(request, template, context)


def posted_cards(request: HttpRequest) -> Cards:
    try:
        return parse_cards(request.POST.get("cards", "")[: limits.FRAME_CHARACTERS])
    except BadInput:
        raise BadRequest from None


def about_cards(action: str, view: View, cards: Cards) -> HttpResponse:
    """A `swipe`'s cards, or a `preview` of them."""
    if action == "swipe":
        return JsonResponse({"cards": format_cards(picking.run_in(view, cards))})
    try:
        play = read_play(view.rules, cards, view.to_beat)
    except IllegalMove as error:
        return JsonResponse({"legal": False, "label": words_for(refusal_of(error, view))})
    kickers = format_cards(picking.kickers_for(view, cards))
    return JsonResponse({"legal": True, "label": play_name(play), "kickers": kickers})


def acted_out(screens: Sequence[Screen], onward: Screen) -> HttpResponse:
    """What to go on to, or to try again, comes along, so that each try costs one request."""
    frames = [_frame(screen, before) for before, screen in pairwise([None, *screens]) if screen]
    return JsonResponse({"frames": frames, "onward": _frame(onward)})


def _frame(screen: Screen, before: Screen | None = None) -> dict[str, Any]:
    changed = {slot: html for slot, html in screen.parts.items() if not before or html != before.parts[slot]}
    return {"header": {"state": screen.state}, "html": slots(changed)}
