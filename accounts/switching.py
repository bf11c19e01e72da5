"""Becoming someone else on a phone that a family shares."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from .guests import KEPT_WITH_HISTORY, merge, recovery_path, sign_in
from .links import next_page
from .models import User

_COOKIE = "former_guests"
_MOST_REMEMBERED = 8


def guest_here(request: HttpRequest, becoming: User | None = None) -> User | None:
    user = request.user
    return user if isinstance(user, User) and user.is_guest and user != becoming else None


def become(request: HttpRequest, user: User, onward: str = "") -> HttpResponse:
    """This browser's guest is merged only if the form names them. Otherwise the browser remembers them."""
    guest = guest_here(request, user)
    # Before the log-in, so that a failure leaves the browser with its guest.
    if guest and request.POST.get("merge") == guest.name:
        if merge(guest, user):
            guest = None
        else:
            messages.info(
                request, _("This account already sat at the same table, so the guest's seat was not moved.")
            )
    sign_in(request, user)
    usernames = [name for name in _remembered(request) if name != user.username]
    if guest:
        usernames.append(guest.username)
        kept = _("%(name)s is kept as a separate player. To switch back, tap the name at the top right.")
        messages.info(request, kept % {"name": guest.name})
    response = redirect(onward or next_page(request))
    response.set_signed_cookie(
        _COOKIE,
        ".".join(usernames[-_MOST_REMEMBERED:]),
        max_age=KEPT_WITH_HISTORY,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def former_guests(request: HttpRequest) -> list[tuple[User, str]]:
    """Each guest who made way for someone else in this browser, with their recovery link."""
    guests = User.objects.filter(username__in=_remembered(request), is_guest=True, is_active=True)
    return [(guest, recovery_path(guest)) for guest in guests.order_by("pk") if guest != request.user]


def _remembered(request: HttpRequest) -> list[str]:
    return [name for name in (request.get_signed_cookie(_COOKIE, None) or "").split(".") if name]
