"""Making a room, and changing its rules."""

import json
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.views import posted
from games.engine import Rules
from games.models import Preferences
from games.rooms import hosting, opening
from games.table import Refused, Table, changing
from games.web.rule_wording import meaning_of

from .room_access import room_view, too_many_rooms
from .room_form import PRESETS, NewRoomForm, RoomOptionsForm, RulesForm, options_without_effect


def new_room(request: HttpRequest) -> HttpResponse:
    form = NewRoomForm(request, posted(request), initial=Preferences.of(request.user.pk).last_room)
    if form.is_valid():
        host = form.player()
        if reason := too_many_rooms(host):
            form.add_error(None, reason)
        else:
            Preferences.objects.update_or_create(user=host, defaults={"last_room": form.options()})
            return redirect(opening.open_room(host, form.options()))
    return render(request, "room/new.html", rules_form_context(form))


@room_view
def room_options(request: HttpRequest, table: Table) -> HttpResponse:
    user_id = request.user.pk
    if user_id is None or table.room.host_id != user_id:
        raise PermissionDenied
    form = RoomOptionsForm(posted(request), initial=table.room.options)
    if form.is_valid():
        try:
            with changing(table.room.pk) as changed:
                hosting.change_options(changed, user_id, form.options())
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            Preferences.objects.update_or_create(user_id=user_id, defaults={"last_room": form.options()})
            return HttpResponse(status=204, headers={"HX-Trigger": "panel-done"})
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
    rules = Rules(**opening.room_fields(options)["rules"])
    return {"meaning": meaning_of(rules), "without_effect": options_without_effect(options)}
