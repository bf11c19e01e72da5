"""What views and middleware share."""

from collections.abc import Callable
from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django_htmx.middleware import HtmxDetails

from .models import User

Responder = Callable[[HttpRequest], HttpResponse]


class HtmxRequest(HttpRequest):
    htmx: HtmxDetails


def posted(request: HttpRequest) -> Any:
    """What a form is bound to. Unlike `request.POST or None`, an empty post still counts."""
    return request.POST if request.method == "POST" else None


def posted_id(request: HttpRequest, name: str) -> int:
    """What the button of that name sent, or 0."""
    text = request.POST.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 16 else 0


def logged_in_user(request: HttpRequest) -> User:
    """For views behind `login_required`."""
    return cast(User, request.user)
