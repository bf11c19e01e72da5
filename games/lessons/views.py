"""The list of lessons, the table on which they are played, and what that table asks."""

from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dtz_site.common import limits
from games.engine import BadInput, Cards, IllegalMove, View, format_cards, parse_cards, read_play
from games.live.screen.frames import slots
from games.live.screen.screens import Screen
from games.live.voice import clip_addresses
from games.models import Preferences
from games.refusals import refusal_of, words_for
from games.rooms.forms import PreferencesForm
from games.teacher import picking
from games.words import play_name

from .course import LESSONS
from .exercises import ME, Exercise, Question
from .progress import (
    BY_KEY,
    PLACES,
    Place,
    Progress,
    keep_invitation,
    keep_progress,
    open_invitation,
    places_in,
    progress_of,
)
from .screens import Response, Stage

# Fetched side by side, as a room's are.
_MODULES = (
    *("asking", "effects", "gestures", "groups", "hand-layout", "motion", "on-its-way", "panels", "picking"),
    *("plays", "preferences", "readings", "screen", "second-tap", "selection", "sound", "turn", "voice"),
)


@never_cache
def course(request: HttpRequest) -> HttpResponse:
    progress = progress_of(request)
    lessons = []
    for lesson in LESSONS:
        left = progress.left_of(places := places_in(lesson))
        lessons.append({"place": (left or places)[0], "done": len(places) - len(left), "count": len(places)})
    context = {
        "lessons": lessons,
        "progress": progress,
        "count": len(PLACES),
        "invitation": open_invitation(request),
    }
    response = render(request, "learn/course.html", context)
    keep_invitation(request, response)
    return response


@require_POST
def start_over(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("Your progress has been cleared."))
    response = redirect("learn")
    keep_progress(response, Progress())
    return response


@never_cache
def step(request: HttpRequest, slug: str, step: int) -> HttpResponse:
    stage = Stage(_place(slug, step), progress_of(request), open_invitation(request))
    screen = stage.opening()
    context = {
        "parts": screen.for_page(),
        "header": {"state": screen.state},
        "invitation": stage.invitation,
        "preferences": PreferencesForm(instance=Preferences.of(request.user.pk)),
        "modules": [f"js/table/{name}.js" for name in _MODULES],
        "clips": clip_addresses(),
    }
    response = render(request, "learn/table.html", context)
    keep_invitation(request, response)
    return response


@require_POST
def act(request: HttpRequest, slug: str, step: int) -> HttpResponse:
    """Takes the actions of a real table that concern a turn, and the answer to a question."""
    stage = Stage(_place(slug, step), progress_of(request), open_invitation(request))
    try:
        cards = parse_cards(request.POST.get("cards", "")[: limits.FRAME_CHARACTERS])
    except BadInput:
        return HttpResponseBadRequest()
    view, choice = stage.place.step.position.game.view(ME), request.POST.get("choice", "")
    match request.POST.get("action", "preview"), stage.place.step:
        case "preview", Exercise():
            return JsonResponse(_preview(view, cards))
        case "swipe", Exercise():
            return JsonResponse({"cards": format_cards(picking.run_in(view, cards))})
        case "play" | "pass" as action, Exercise() as exercise:
            return _shown(stage, stage.after_move(exercise, cards if action == "play" else ()))
        case "answer", Question(choices=choices) if choice in map(str, range(len(choices))):
            return _shown(stage, stage.after_answer(choices[int(choice)]))
    return HttpResponseBadRequest()


def _place(slug: str, step: int) -> Place:
    if place := BY_KEY.get(f"{slug}-{step}"):
        return place
    raise Http404


def _preview(view: View, cards: Cards) -> dict[str, Any]:
    try:
        play = read_play(view.rules, cards, view.to_beat)
    except IllegalMove as error:
        return {"legal": False, "label": words_for(refusal_of(error, view))}
    kickers = format_cards(picking.kickers_for(view, cards))
    return {"legal": True, "label": play_name(play), "kickers": kickers}


def _shown(stage: Stage, response: Response) -> HttpResponse:
    """The step to go on to, or to try again, comes along, so that each try costs one request."""
    place, progress = stage.place, stage.progress
    if response.succeeds:
        place, progress = place.following or place, progress.after(place)
    onward = Stage(place, progress, stage.invitation).opening()
    frames = [_frame(screen, before) for before, screen in pairwise([None, *response.screens]) if screen]
    answer = JsonResponse({"frames": frames, "onward": _frame(onward)})
    if response.succeeds:
        keep_progress(answer, progress)
    return answer


def _frame(screen: Screen, before: Screen | None = None) -> dict[str, Any]:
    changed = {slot: html for slot, html in screen.parts.items() if not before or html != before.parts[slot]}
    return {"header": {"state": screen.state}, "html": slots(changed)}
