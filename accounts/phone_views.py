"""The pages about a phone: coming in, giving it back, logging out, and one's list of phones."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from dtz_site.common.http import next_page, posted_id, qr_code, shareable
from dtz_site.common.limits import OWNERS_A_PHONE

from . import guests, phones
from .belongings import Merge
from .guests import recovery_path
from .models import Login, User
from .phones import Phone, logged_in_user, phone_of

View = Callable[..., HttpResponseBase]
LOGGED_OUT = "logged_out"
"""In the session: the phone's owner has not lent it, but only logged out."""
_LISTED = 50
# In the session: the username of whoever made way, and then what a merge moved.
_MADE_WAY, _MERGED = "made_way", "merged"


def own_phone_only(is_final: bool = False) -> Callable[[View], View]:
    """What `is_final` could not be undone by her "not me", so a phone that is on trial must wait too."""

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapper(request: HttpRequest) -> HttpResponseBase:
            login = phone_of(request).login
            if login and login.only_plays:
                return render(request, "accounts/only_plays.html", status=403)
            if login and is_final and login.is_on_trial:
                return render(request, "accounts/on_trial.html", status=403)
            return view(request)

        return wrapper

    return decorate


def recovery_link(request: HttpRequest, onward: str = "") -> str:
    """Nothing on a borrowed phone, where the lender could keep it."""
    login = phone_of(request).login
    if login is None or login.is_borrowed or not login.user.is_guest:
        return ""
    return shareable(request, recovery_path(login.user)) + (f"?next={onward}" if onward else "")


@never_cache
def switch(request: HttpRequest) -> HttpResponse:
    phone = phone_of(request)
    if request.method != "POST":
        return render(request, "accounts/switch.html", {"next": next_page(request)})
    chosen = next((each for each in phone.logins if each.pk == posted_id(request, "login")), None)
    if phone.login and phone.login.is_borrowed and chosen and not chosen.is_borrowed:
        # The borrower may have no other way back, and that page says so.
        return redirect("hand_back")
    if not (chosen and (chosen == phone.login or phone.switch_to(chosen.user))):
        messages.error(request, _("This phone no longer knows that player."))
    return redirect(next_page(request))


@never_cache
def hand_back(request: HttpRequest) -> HttpResponse:
    phone = phone_of(request)
    login, lender = phone.login, phone.lender
    if not (login.is_borrowed if login else lender):
        return redirect(next_page(request))
    if request.method != "POST":
        stranded = [each for each in phone.others if each.is_borrowed and not phones.has_another_way(each)]
        context: dict[str, Any] = {"next": next_page(request), "stranded": stranded}
        if login and not phones.has_another_way(login):
            link = shareable(request, recovery_path(login.user, during=login))
            context |= {"link": link, "qr_code": qr_code(link)}
        return render(request, "accounts/hand_back.html", context)
    if "stay" not in request.POST:
        phone.hand_back()
        if login and lender and request.user == lender.user:
            messages.success(request, _("This phone is %s's again.") % lender.user.name)
        return redirect("/")
    if len(phone.owners) >= OWNERS_A_PHONE:
        messages.error(request, _("Up to %d players can share a phone.") % OWNERS_A_PHONE)
        return redirect("hand_back")
    phone.stay()
    return redirect(reverse("switch", query={"next": next_page(request)}))


@never_cache
def log_out(request: HttpRequest) -> HttpResponse:
    """A guest has no password to come back with, so the phone keeps her unless she says otherwise."""
    phone = phone_of(request)
    if (login := phone.login) is None:
        return redirect("/")
    may_forget = phones.has_another_way(login)
    if login.is_borrowed and not (may_forget and request.method == "POST"):
        return redirect("hand_back")
    if request.method != "POST":
        return render(request, "accounts/log_out.html", {"may_forget": may_forget})
    if login.user.is_guest and not login.is_borrowed and not (may_forget and "forget" in request.POST):
        phone.step_aside()
        request.session[LOGGED_OUT] = True
    else:
        phone.forget_user()
    return redirect(next_page(request))


@never_cache
@login_required
@own_phone_only()
def my_phones(request: HttpRequest) -> HttpResponse:
    user, here = logged_in_user(request), phone_of(request).login
    others = [each for each in phones.logins_of(user) if each != here]
    if request.method != "POST":
        context = {"others": others[:_LISTED], "unlisted": max(0, len(others) - _LISTED)}
        return render(request, "accounts/phones.html", context)
    ending = [each for each in others if "end_others" in request.POST or each.pk == posted_id(request, "end")]
    if ending:
        phones.end(user, ending)
        messages.success(request, _("Phones logged out: %d.") % len(ending))
        if user.is_guest:
            messages.info(request, _("You have a new recovery link. The old one no longer works."))
    return redirect("phones")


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
