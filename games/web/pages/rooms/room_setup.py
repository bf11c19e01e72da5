"""Making a room, and changing its rules."""

import json
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import trigger_client_event

from accounts.http import posted
from games import actions
from games.engine import Rules
from games.models import Preferences
from games.table import Table
from games.web.refusal_wording import refusal_shown
from games.web.rule_wording import meaning_of

from .room_access import room_view
from .room_form import PRESETS, NewRoomForm, RoomOptionsForm, RulesForm, options_without_effect


def new_room(request: HttpRequest) -> HttpResponse:
    # Letting strangers in is chosen afresh for each room.
    initial = {**Preferences.of(request.user.pk).last_room, "public": False}
    form = NewRoomForm(request, posted(request), initial=initial)
    if form.is_valid():
        host = form.player()
        with refusal_shown(form):
            room = actions.open_room(host, form.options())
            Preferences.objects.update_or_create(user=host, defaults={"last_room": form.options()})
            return redirect(room)
    return render(request, "room/new.html", rules_form_context(form))


@room_view
def room_options(request: HttpRequest, table: Table) -> HttpResponse:
    user_id = request.user.pk
    if user_id is None or not table.policy.may_host(user_id):
        raise PermissionDenied
    form = RoomOptionsForm(posted(request), initial=table.room.options)
    if form.is_valid():
        with refusal_shown(form):
            actions.perform(table.room.pk, user_id, actions.ChangeOptions(form.options()))
            Preferences.objects.update_or_create(user_id=user_id, defaults={"last_room": form.options()})
            return trigger_client_event(HttpResponse(status=204), "panel-done")
    return render(request, "room/options.html", {"room": table.room, **rules_form_context(form)})


def meaning(request: HttpRequest) -> HttpResponse:
    """What the choices in a form that is being filled in add up to."""
    form = RulesForm(request.GET)
    form.full_clean()
    return render(request, "room/meaning.html", _meaning(form.options()))


def rules_form_context(form: RulesForm) -> dict[str, Any]:
    presets = [(name, summary, json.dumps(options)) for name, summary, options in PRESETS]
    return {
        "form": form,
        "presets": presets,
        **_meaning(form.options() if form.is_bound else dict(form.initial)),
    }


def _meaning(options: dict[str, Any]) -> dict[str, Any]:
    return {"meaning": meaning_of(Rules.among(options)), "without_effect": options_without_effect(options)}
