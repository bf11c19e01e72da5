import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dtz_site.settings")
_pages = get_asgi_application()

# These need Django to be set up.
from channels.routing import URLRouter  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402

from games.web.live import heartbeat  # noqa: E402
from games.web.urls import socket_patterns  # noqa: E402

from .security import SameOriginSockets  # noqa: E402

_sockets = SameOriginSockets(CookieMiddleware(URLRouter(socket_patterns)))


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    heartbeat.ensure_running()
    await (_sockets if scope["type"] == "websocket" else _pages)(scope, receive, send)
