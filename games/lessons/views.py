"""The list of lessons, the table on which they are played, and what that table asks."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from . import staging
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
    response = staging.page(request, "learn/table.html", stage.opening(), invitation=stage.invitation)
    keep_invitation(request, response)
    return response


@require_POST
def act(request: HttpRequest, slug: str, step: int) -> HttpResponse:
    """Takes the actions of a real table that concern a turn, and the answer to a question."""
    stage = Stage(_place(slug, step), progress_of(request), open_invitation(request))
    cards = staging.posted_cards(request)
    view, choice = stage.place.step.position.game.view(ME), request.POST.get("choice", "")
    match request.POST.get("action", "preview"), stage.place.step:
        case "preview" | "swipe" as action, Exercise():
            return staging.about_cards(action, view, cards)
        case "play" | "pass" as action, Exercise() as exercise:
            return _shown(stage, stage.after_move(exercise, cards if action == "play" else ()))
        case "answer", Question(choices=choices) if choice in map(str, range(len(choices))):
            return _shown(stage, stage.after_answer(choices[int(choice)]))
    return HttpResponseBadRequest()


def _place(slug: str, step: int) -> Place:
    if place := BY_KEY.get(f"{slug}-{step}"):
        return place
    raise Http404


def _shown(stage: Stage, response: Response) -> HttpResponse:
    place, progress = stage.place, stage.progress
    if response.succeeds:
        place, progress = place.following or place, progress.after(place)
    answer = staging.acted_out(response.screens, Stage(place, progress, stage.invitation).opening())
    if response.succeeds:
        keep_progress(answer, progress)
    return answer
