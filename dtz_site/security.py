"""The content security policy on pages, and the origin check on sockets."""

from typing import Any
from urllib.parse import urlsplit

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host

from accounts.http import Responder


def content_security_policy(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        host = request.get_host()
        # Older Safari does not count a socket to the page's own host as 'self'.
        response["Content-Security-Policy"] = (
            f"default-src 'self'; connect-src 'self' ws://{host} wss://{host}; "
            # For the pictures that a page paints.
            "img-src 'self' data:; "
            "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        )
        return response

    return middleware


class SameOriginSockets:
    """Refuses a socket unless one of our own pages opened it. Unlike Channels' check, the port counts too."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
        allowed = _is_ours(headers.get(b"origin", ""), headers.get(b"host", ""))
        application: Any = self.application if allowed else WebsocketDenier.as_asgi()
        await application(scope, receive, send)


def _is_ours(origin: str, host: str) -> bool:
    if origin and origin == settings.PUBLIC_URL:
        return True
    try:
        same_host = bool(host) and urlsplit(origin).netloc == host
    except ValueError:
        return False
    return same_host and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
