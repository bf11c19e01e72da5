"""The reader's time zone, which static/js/times.js keeps in a cookie."""

from functools import cache
from zoneinfo import available_timezones

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from .http import Responder


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def zone_of(request: HttpRequest) -> str:
    named = request.COOKIES.get("zone")
    return named if named and named in zone_names() else settings.TIME_ZONE


def use_readers_zone(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(zone_of(request)):
            return get_response(request)

    return middleware
