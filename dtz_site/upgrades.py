from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.http import Responder


def name_the_build(get_response: Responder) -> Responder:
    """So that a page that polls learns of an upgrade. static/js/upgrade.js reloads it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["X-Build"] = settings.BUILD
        return response

    return middleware
