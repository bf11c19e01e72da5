from collections.abc import Callable
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from .models import User

Responder = Callable[[HttpRequest], HttpResponse]


def note_last_seen(get_response: Responder) -> Responder:
    """Once a day, note the visit and renew the cookie, so that an account in use never lapses."""

    def middleware(request: HttpRequest) -> HttpResponse:
        user, now = request.user, timezone.now()
        if isinstance(user, User) and now - user.last_seen > timedelta(days=1):
            User.objects.filter(pk=user.pk).update(last_seen=now)
            request.session.modified = True
        return get_response(request)

    return middleware
