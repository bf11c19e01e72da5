"""Founding a club, and its link as someone sees it who is not a member."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.forms import NewcomerForm
from accounts.phones import logged_in_user, phone_of
from dtz_site.common import limits
from dtz_site.common.http import HtmxRequest, posted, zone_of
from games.clubs import claims, membership, requests
from games.clubs.forms import NewClubForm
from games.models import Member
from games.refusals import Code, Refused, refusal_shown, words_for
from games.rooms.forms import rules_form_context

from .access import Open, Visit, club_view


def new_club(request: HttpRequest) -> HttpResponse:
    form = NewClubForm(request, posted(request))
    if form.is_valid():
        founder = form.player()
        with refusal_shown(form):
            if not limits.NEW_ROOMS.allows(founder.pk):
                raise Refused(Code.TOO_MANY_TRIES)
            club = membership.found(founder, form.cleaned_data["name"], form.options(), zone_of(request))
            return redirect(club)
    return render(request, "clubs/new.html", rules_form_context(form))


def invitation(request: HtmxRequest, visit: Visit) -> HttpResponse:
    """Opening the link never joins: that needs a POST."""
    club, own = visit
    has_steward, beside = club.members.stewards().exists(), phone_of(request).earlier_user_ids
    is_waiting = own is not None and own.status == Member.Status.ASKING and has_steward
    if request.htmx:
        return HttpResponse(status=204) if is_waiting else HttpResponseClientRefresh()
    if membership.is_shut_to(club, own):
        reason = words_for(Refused(Code.CLUB_EMPTY))
        return render(request, "clubs/emptied.html", {"club": club, "own": own, "reason": reason})
    form, namesake = NewcomerForm(request, posted(request)), None
    if form.is_valid():
        name = form.cleaned_data.get("nickname") or logged_in_user(request).name
        if "someone_else" not in request.POST and own is None:
            namesake = membership.namesake(club, name, but_for=request.user.pk)
        if namesake is None:
            if not membership.join(club.pk, form.player(), beside).is_in:
                requests.call_stewards(club)
            return redirect(request.path)
    context = {
        "club": club,
        "own": own,
        "form": form,
        "namesake": namesake,
        "namesake_is_claimable": namesake and claims.is_claimable(namesake),
        "is_waiting": is_waiting,
        "has_steward": has_steward,
        "needs_approval": membership.needs_approval(club, [request.user.pk, *beside]),
        "member_count": club.members.current().count(),
    }
    return render(request, "clubs/invitation.html", context)


@require_POST
@club_view(Open.TO_ANYONE)
def leave(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Also takes back a request to join."""
    club, own = visit
    if own and own.is_in:
        membership.leave(own)
        messages.success(request, _("You have left %s. Its link lets you join again.") % club.name)
    elif own and own.status == Member.Status.ASKING:
        membership.take_back(own)
        messages.success(request, _("You have taken your request back."))
        requests.call_stewards(club)
    return redirect("lobby")
