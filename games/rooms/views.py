"""Making a room, and its one address: the invitation for an outsider, and the live page for someone in it."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from accounts.forms import NewcomerForm
from accounts.models import SiteSettings, User
from accounts.phones import logged_in_user, phone_of
from dtz_site.common import limits
from dtz_site.common.fragments import page_language
from dtz_site.common.http import HtmxRequest, notice, posted, qr_code, shareable
from games.live.screen.overlays import Viewer, milliseconds
from games.live.screen.screens import screen_for
from games.live.voice import clip_addresses
from games.models import Club, Preferences, Room, Vote
from games.models.room import EMOJI, PHRASES, THINGS
from games.refusals import Code, Refused, Stale, refusal_shown, words_for
from games.table import Table, actions, seats, votes
from games.table.actions.seating import has_removed_any, obstacle_to_entering, obstacle_to_sitting
from games.table.clock import presence
from games.table.clock.work import record_damage
from games.words import option_chips

from .access import members_only, room_view
from .forms import (
    InvitationForm,
    NewRoomForm,
    PreferencesForm,
    RoomOptionsForm,
    RulesForm,
    meaning_context,
    rules_form_context,
)

# Fetched side by side. Found one import at a time, they would cost a round trip for each level.
_MODULES = [
    f"js/table/{path.name}"
    for path in sorted(settings.STATICFILES_DIRS[0].glob("js/table/*.js"))
    if path.stem != "replay"
]
_INTENTS: dict[str, actions.Command] = {
    "watch": actions.Watch(),
    "next": actions.AskForNext(on=True),
    "return": actions.TakeBack(),
    **{str(seat): actions.Claim(seat) for seat in range(4)},
}


@room_view
def room(request: HtmxRequest, table: Table) -> HttpResponse:
    record_damage(table)
    if table.room.club_id and (onward := _away_from_a_clubs_table(request, table)):
        return HttpResponseClientRefresh() if request.htmx else onward
    if request.htmx and "aside" in request.GET:
        return HttpResponse(status=204) if table.is_aside else HttpResponseClientRefresh()
    if table.is_aside:
        return _set_aside(request, table)
    if table.policy.leads_back and _has_no_more_part(table, request.user.pk):
        onward = redirect("after_arranged_match", table.room.number)
        return HttpResponseClientRefresh() if request.htmx else onward
    if table.fault:
        return notice(request, str(table.room), words_for(Refused(Code.ROOM_CLOSED)), 410)
    if table.member(request.user.pk) is None and table.room.purpose:
        messages.info(request, _("That table is for one person alone."))
        onward = redirect("daily" if table.room.purpose == Room.Purpose.DAILY else "lobby")
        return HttpResponseClientRefresh() if request.htmx else onward
    if table.member(request.user.pk) is None:
        return _invitation(request, table)
    if request.htmx:
        return HttpResponseClientRefresh()
    if request.method != "POST":
        return _live_page(request, table.room)
    if request.POST.get("intent") in ("sit", "next"):
        _follow_intent(request, table, logged_in_user(request).pk)
    return redirect(table.room)


def _away_from_a_clubs_table(request: HttpRequest, table: Table) -> HttpResponse | None:
    if not table.policy.admits(request.user.pk):
        return members_only(request, table.room.club_id)
    has_closed = table.room.rule_set_id and table.room.status == Room.Status.CLOSED
    return redirect("club_of_room", table.room.number) if has_closed else None


def _follow_intent(request: HttpRequest, table: Table, user_id: int) -> None:
    command = _INTENTS.get(request.POST.get("intent", ""), actions.Sit())
    # A stale one is a second tap, and the first has had its effect.
    with refusal_shown(request), suppress(Stale):
        actions.perform(table.room.pk, user_id, command)


def _set_aside(request: HtmxRequest, table: Table) -> HttpResponse:
    if request.htmx:
        return HttpResponseClientRefresh()
    return render(request, "room/aside.html", {"room": table.room, "policy": table.policy}, status=409)


def _has_no_more_part(table: Table, user_id: int | None) -> bool:
    played_here = user_id is not None and any(player.user_id == user_id for player in table.players)
    is_out = played_here and not (table.member(user_id) or seats.seat_to_take_back(table, user_id))
    return is_out or table.room.status == Room.Status.CLOSED


def _live_page(request: HttpRequest, room: Room) -> HttpResponse:
    user = logged_in_user(request)
    table = presence.arrive(room.pk, user.pk)
    screen = screen_for(table, Viewer(user.pk, page_language()))
    club = Club.objects.get(rule_sets=room.rule_set_id) if room.rule_set_id else None
    link = shareable(
        request, reverse("club_seat", args=[club.key, room.number]) if club else room.get_absolute_url()
    )
    takes_programs = SiteSettings.current().api_open and not (club or room.arranged)
    programs = User.objects.filter(owner__isnull=False, is_active=True)
    context = {
        "room": room,
        "club": club,
        "way_out": reverse("club_of_room" if club else "after_arranged_match", args=[room.number])
        if club or table.policy.leads_back
        else reverse("lobby"),
        "chips": option_chips(room.options),
        "parts": screen.for_page(),
        "header": {
            "revision": table.room.revision,
            "state": screen.state,
            "now": milliseconds(timezone.now()),
        },
        "link": link,
        "has_own_bot": takes_programs and programs.filter(owner=user).exists(),
        "may_know_a_bot": takes_programs and programs.exists(),
        "qr_code": qr_code(link),
        "preferences": PreferencesForm(instance=Preferences.of(user.pk)),
        "modules": _MODULES,
        "clips": clip_addresses(),
        "phrases": PHRASES,
        "emoji": EMOJI,
        "things": THINGS,
        "most_seconds": limits.SPEECH_SECONDS,
    }
    return render(request, "room/live.html", context)


def _invitation(request: HtmxRequest, table: Table) -> HttpResponse:
    """Opening the link never takes a seat: that needs a POST."""
    form = NewcomerForm(request, posted(request))
    if form.is_valid() and has_removed_any(table, phone_of(request).earlier_user_ids):
        form.add_error(None, _("The host has removed someone who uses this phone from this room."))
    if form.is_valid():
        _follow_intent(request, table, form.player().pk)
        return redirect(table.room)
    context = {"form": form, **_prospects(table, request.user.pk)}
    if request.htmx:
        return render(request, "room/prospects.html", context)
    return render(
        request,
        "room/invitation.html",
        context,
        status=410 if table.room.status == Room.Status.CLOSED else 200,
    )


def _prospects(table: Table, user_id: int | None) -> dict[str, Any]:
    own_seat, vote, visitor = seats.seat_to_take_back(table, user_id), table.vote, table.visitor(user_id)
    return {
        "room": table.room,
        "host": table.seat_of(table.room.host_id),
        "places": [table.seat_at(index) for index in range(table.size)],
        "chips": option_chips(table.room.options),
        "own_seat": own_seat,
        "closed": "" if own_seat else words_for(obstacle_to_entering(table, user_id)),
        "no_seat": words_for(obstacle_to_sitting(table, user_id)),
        "playing": table.playing,
        "claimable": [] if visitor and visitor.removed else votes.claimable_seats(table),
        "was_refused": votes.claim_failed(table, user_id),
        "is_asking": bool(user_id and vote and vote.kind == Vote.Kind.CLAIM and vote.proposer_id == user_id),
    }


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
    return render(request, "room/meaning.html", meaning_context(form.options()))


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


@require_POST
@login_required
def save_preferences(request: HttpRequest) -> HttpResponse:
    PreferencesForm(request.POST, instance=Preferences.of(request.user.pk)).save()
    return HttpResponse(status=204)
