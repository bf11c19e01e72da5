from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from .http import HtmxRequest, Responder
from .models import User


def note_last_seen(get_response: Responder) -> Callable[[HtmxRequest], HttpResponse]:
    """Once a day, note the visit and renew the cookie, so that an account in use never lapses."""

    def middleware(request: HtmxRequest) -> HttpResponse:
        # A page's own polls are left alone: looking the user up would be most of their cost.
        if not request.htmx:
            _note(request)
        return get_response(request)

    return middleware


def _note(request: HttpRequest) -> None:
    user, now = request.user, timezone.now()
    if isinstance(user, User) and now - user.last_seen > timedelta(days=1):
        # On a full disk the page is shown all the same, and the next visit is noted.
        with suppress(OperationalError):
            User.objects.filter(pk=user.pk).update(last_seen=now)
            request.session.modified = True
