"""Coming in on a phone that someone is using, and the question whether the two are one person."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from . import guests
from .belongings import Merge
from .links import next_page
from .models import Login, User
from .phone_views import LOGGED_OUT
from .phones import Phone, phone_of

# In the session: the username of whoever made way, and then what a merge moved.
_MADE_WAY, _MERGED = "made_way", "merged"


def come_in(request: HttpRequest, user: User, came_by: Login.Way, onward: str) -> HttpResponse | None:
    """None if the way in has just ended."""
    phone = phone_of(request)
    before = phone.login or (phone.lender if LOGGED_OUT in request.session else None)
    if not phone.enter(user, came_by):
        return None
    # An owner who comes back has ended the loan, and the phone no longer knows its borrower.
    if before and before in phone.others and (before.user.is_guest or user.is_guest):
        request.session[_MADE_WAY] = before.user.username
        return redirect(reverse("merge", query={"next": onward}))
    return redirect(onward)


@never_cache
def merge(request: HttpRequest) -> HttpResponse:
    phone, onward = phone_of(request), next_page(request)
    if _MERGED in request.session:
        return render(request, "accounts/merged.html", {**request.session[_MERGED], "next": onward})
    before = next(
        (each for each in phone.others if each.user.username == request.session.get(_MADE_WAY)), None
    )
    wanted = before and _wanted(request, phone, before)
    is_answered = request.method == "POST"
    if not (before and wanted) or (is_answered and request.POST.get("merge") != wanted.guest.name):
        request.session.pop(_MADE_WAY, None)
        return redirect(onward)
    prospect = guests.merge(*wanted) if is_answered else guests.prospect_of(wanted)
    names = {"guest": wanted.guest.name, "into": wanted.into.name}
    if prospect.obstacle:
        del request.session[_MADE_WAY]
        kept = _("%(guest)s and %(into)s stay two players.") % names
        messages.info(request, f"{kept} {prospect.obstacle}")
        return redirect(onward)
    if not is_answered:
        return render(request, "accounts/merge.html", {**names, "moves": prospect.moves, "next": onward})
    if wanted.into == before.user:
        phone.switch_to(before.user)
    elif not before.is_borrowed:
        phone.stay()
    request.session[_MERGED] = {**names, "moves": prospect.moves}
    return redirect(reverse("merge", query={"next": onward}))


def _wanted(request: HttpRequest, phone: Phone, before: Login) -> Merge | None:
    """The guest who made way goes into whoever came. If an account made way, the guest goes into that."""
    if phone.login is None or before.only_plays:
        return None
    guest, into = (before, phone.login) if before.user.is_guest else (phone.login, before)
    if guest.is_on_trial:
        return None
    return Merge(guest.user, into.user, request.session.session_key or "")
