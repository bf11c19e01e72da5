import asyncio
import os
from typing import Any

import django
from django.urls import path, re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dtz_site.settings")
django.setup(set_prefix=False)

# These need Django to be set up.
from channels.routing import URLRouter  # noqa: E402
from channels.security.websocket import WebsocketDenier  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402

from games.web.socket import heartbeat  # noqa: E402
from games.web.urls import socket_patterns  # noqa: E402

from .monitoring import SocketProbe  # noqa: E402
from .security import SameOriginSockets  # noqa: E402
from .server.pages import Pages  # noqa: E402
from .server.proxies import as_seen_from_outside  # noqa: E402

_probe: Any = SocketProbe.as_asgi()
_denier: Any = WebsocketDenier.as_asgi()
_routes = [*socket_patterns, path("healthz/socket/", _probe), re_path("", _denier)]
_sockets = SameOriginSockets(CookieMiddleware(URLRouter(_routes)))
_pages = Pages()


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    heartbeat.run_on(asyncio.get_running_loop())
    await (_sockets if scope["type"] == "websocket" else _pages)(as_seen_from_outside(scope), receive, send)
