"""Lending a phone: to a member of one's club, or to anyone else."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.http import posted_id
from accounts.phone_views import LOGGED_OUT
from accounts.phones import Phone, phone_of
from games.clubs import claims, membership
from games.models import Member
from games.web.refusal_wording import refusal_shown

from .claiming import ask_anew


@never_cache
def lend(request: HttpRequest) -> HttpResponse:
    phone = phone_of(request)
    # After a second tap, or Back, the owner has stepped aside already.
    owner = phone.login or phone.lender
    if owner is None:
        return redirect("login")
    if owner.is_borrowed:
        return redirect("lobby")
    clubs = list(membership.memberships(owner.user_id).select_related("club").order_by("-seen_at", "pk"))
    me = next(
        (each for each in clubs if str(each.club_id) == request.GET.get("club")), next(iter(clubs), None)
    )
    others = (
        membership.members(me.club).filter(user__is_active=True).exclude(pk=me.pk)
        if me
        else Member.objects.none()
    )
    if request.method != "POST":
        context = {
            "club": me and me.club,
            "members": others,
            "more": [each.club for each in clubs if each != me],
        }
        return render(request, "clubs/lend.html", context)
    if phone.login:
        phone.step_aside()
    request.session.pop(LOGGED_OUT, None)
    member = others.filter(pk=posted_id(request, "member")).select_related("user").first()
    if me and member:
        return _lend_to(request, phone, me, member)
    messages.info(request, _("The phone is ready. Hand it over."))
    return redirect(me.club if me else "lobby")


def _lend_to(request: HttpRequest, phone: Phone, me: Member, member: Member) -> HttpResponse:
    """A steward who hands her phone to a member has confirmed who that is."""
    if member.user and phone.switch_to(member.user):
        return redirect(me.club)
    if not claims.is_claimable(member):
        return redirect(reverse("login", query={"next": me.club.get_absolute_url()}))
    with refusal_shown(request):
        ask_anew(request, me.club, member.pk, confirmed_by=me if me.is_steward else None)
    return redirect("club_claim", me.club.key)
