"""The panel in which a host invites a bot account."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django_htmx.http import trigger_client_event

from accounts.http import posted
from accounts.models import User
from games import actions
from games.table import Table
from games.web.refusal_wording import refusal_shown

from .room_access import room_view


class InvitationForm(forms.Form):
    name = forms.CharField(label=_("The bot's name"), max_length=40)


@room_view
def invite_bot(request: HttpRequest, table: Table) -> HttpResponse:
    user_id = request.user.pk
    if user_id is None or table.member(user_id) is None:
        raise PermissionDenied
    form = InvitationForm(posted(request))
    if form.is_valid():
        with refusal_shown(form):
            actions.perform(table.room.pk, user_id, actions.Invite(form.cleaned_data["name"]))
            return trigger_client_event(HttpResponse(status=204), "panel-done")
    own_bots = User.objects.filter(owner=user_id, is_active=True).order_by("pk")
    context = {
        "room": table.room,
        "form": form,
        "is_host": table.policy.may_host(user_id),
        "own_bots": [bot for bot in own_bots if not table.seat_of(bot.pk)],
    }
    return render(request, "room/invite_bot.html", context)
