"""What is done to every request or answer."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path

from .common.http import Responder

# No address of the site holds anything but ASCII, or ends in punctuation.
_AFTER_PATH = re.compile(r"[.,;!)\s]*[^\x00-\x7f].*$|[.,;!)\s]+$", re.DOTALL)
# The second is 。, as a browser sends it.
_AFTER_QUERY = re.compile(r"(\.|%E3%80%82)+$", re.IGNORECASE)
_LONGEST_LINK = 500


def content_security_policy(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        host = request.get_host()
        # Older Safari does not count a socket to the page's own host as 'self'.
        response["Content-Security-Policy"] = (
            f"default-src 'self'; connect-src 'self' ws://{host} wss://{host}; "
            # For the pictures that a page paints, and a photo that it crops.
            "img-src 'self' data: blob:; "
            "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        )
        return response

    return middleware


def name_the_build(get_response: Responder) -> Responder:
    """So that a page that polls learns of an upgrade. static/js/upgrade.js reloads it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["X-Build"] = settings.BUILD
        return response

    return middleware


def drop_stuck_punctuation(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponse:
        meant = _meant(request) if request.method in ("GET", "HEAD") else None
        return HttpResponseRedirect(meant) if meant else get_response(request)

    return middleware


def _meant(request: HttpRequest) -> str | None:
    path, query = request.path, request.META.get("QUERY_STRING", "")
    # The admin's searches, and a page's own requests, hold what someone typed. A program means what it sends.
    if (
        path.startswith(("/admin/", "/api/"))
        or "HX-Request" in request.headers
        or len(path + query) > _LONGEST_LINK
    ):
        return None
    bare_path, bare_query = _AFTER_PATH.sub("", path), _AFTER_QUERY.sub("", query)
    if (bare_path, bare_query) == (path, query):
        return None
    found = next(filter(is_valid_path, (bare_path, f"{bare_path}/")), None)
    return found and escape_uri_path(found) + (f"?{bare_query}" if bare_query else "")
