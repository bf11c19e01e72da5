"""Where a request really comes from: before any proxy, and from which page."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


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


def as_seen_from_outside(scope: dict[str, Any]) -> dict[str, Any]:
    """Anyone can send X-Forwarded headers, so they count only from a proxy that is configured as trusted."""
    client, port = scope.get("client") or ("", 0)
    came_by_http = False
    if _is_trusted(client):
        came_by_http = _header(scope, b"x-forwarded-proto")[-1:] == ["http"]
        # Each proxy adds the address that it saw on the right; the sender could make up the rest.
        for hop in reversed(_header(scope, b"x-forwarded-for")):
            if not _is_trusted(client) or _address(hop) is None:
                break
            client = hop
    outside = {**scope, "client": (client, port)}
    if settings.PUBLIC_URL.startswith("https:") and not came_by_http:
        outside["scheme"] = "wss" if scope["type"] == "websocket" else "https"
    return outside


def _header(scope: dict[str, Any], name: bytes) -> list[str]:
    values = b",".join(value for key, value in scope["headers"] if key == name)
    return values.decode("latin-1").replace(",", " ").split()


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_trusted(text: str) -> bool:
    address = _address(text) if settings.TRUSTED_PROXIES else None
    return address is not None and any(address in network for network in settings.TRUSTED_PROXIES)
