"""The types of what passes through the middleware."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django_htmx.middleware import HtmxDetails

Responder = Callable[[HttpRequest], HttpResponse]


class HtmxRequest(HttpRequest):
    htmx: HtmxDetails
