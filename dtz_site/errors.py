import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.views import defaults

from games.api.errors import ApiCode, Failure, is_for_programs


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "expired.html", status=403)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return unavailable(request)
    return defaults.server_error(request)


def unavailable(request: HttpRequest) -> HttpResponse:
    """Needs no database, and no middleware."""
    if is_for_programs(request.path):
        return Failure(ApiCode.UNAVAILABLE).response()
    with translation.override(translation.get_language_from_request(request)):
        page = render_to_string("503.html")
    return HttpResponse(page, status=503, headers={"Retry-After": "5", "Cache-Control": "no-store"})
