"""A club's members: the list, each one's page, and what a steward does there."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.clubs import membership, standings
from games.clubs.forms import FiguresQuery, RenameForm
from games.clubs.words import net_words, win_rate_words
from games.media import photos
from games.models import ClubStanding, Member
from games.refusals import refusal_shown

from .access import Open, Visit, club_view, member_or_404
from .figures import period_context, tonight_at


@club_view(Open.TO_MEMBERS)
def member_list(request: HttpRequest, visit: Visit) -> HttpResponse:
    everyone = visit.club.members.current().select_related("user").order_by("-is_steward", "pk")
    return render(request, "clubs/members.html", {"club": visit.club, "me": visit.me, "members": everyone})


@club_view(Open.TO_MEMBERS)
def member_page(request: HttpRequest, visit: Visit, member_id: int) -> HttpResponse:
    return _draw(request, visit, member_or_404(visit, member_id))


def _draw(request: HttpRequest, visit: Visit, member: Member, form: RenameForm | None = None) -> HttpResponse:
    period = FiguresQuery(request.GET).period_around(tonight_at(visit.club), otherwise="all")
    pairings = standings.pairings(member, period)
    standing = ClubStanding.objects.filter(member=member, period=period.key).first()
    context = {
        "club": visit.club,
        "me": visit.me,
        "member": member,
        "standing": standing,
        "net": standing and net_words(standing.net),
        "win_rate": standing and win_rate_words(standing),
        "opponents": [pairing for pairing in pairings if not pairing.as_partners],
        "partners": [pairing for pairing in pairings if pairing.as_partners],
        "form": form or RenameForm(initial={"name": member.name}),
        **period_context(visit.club, period),
    }
    return render(request, "clubs/member.html", context)


@require_POST
@club_view(Open.TO_STEWARDS)
def manage_member(request: HttpRequest, visit: Visit, member_id: int) -> HttpResponse:
    member = get_object_or_404(visit.club.members, pk=member_id)
    if "remove" in request.POST:
        membership.leave(member, Member.Status.REMOVED)
        messages.success(request, _("%s has been removed from the club.") % member.name)
        return redirect("club_members", visit.club.key)
    if "remove_photo" in request.POST:
        if member.is_in and member.user_id:
            photos.remove(member.user_id)
    elif "steward" in request.POST:
        membership.set_steward(member, on=request.POST["steward"] == "on")
    else:
        form = RenameForm(request.POST)
        with refusal_shown(form, "name"):
            if form.is_valid():
                membership.rename(member, form.cleaned_data["name"])
        if form.errors:
            return _draw(request, visit, member, form)
    messages.success(request, _("Saved."))
    return redirect("club_member", visit.club.key, member.pk)
