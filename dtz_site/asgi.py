# ruff: noqa: E402 (most imports need Django to be set up)
import asyncio
import os
from typing import Any

import django
from django.urls import re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dtz_site.settings")
django.setup(set_prefix=False)

from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import CookieMiddleware

from games.clubs.news import Listener
from games.live import heartbeat
from games.live.consumer import RoomConsumer
from games.rooms.access import ROOM

from .health.monitoring import SocketProbe
from .server.origins import SameOriginSockets, as_seen_from_outside
from .server.pages import Pages

_CONSUMERS: dict[str, Any] = {
    ROOM + "socket/$": RoomConsumer,
    "^news/socket/$": Listener,
    "^healthz/socket/$": SocketProbe,
    "": WebsocketDenier,
}
_routes = [re_path(address, consumer.as_asgi()) for address, consumer in _CONSUMERS.items()]
_sockets = SameOriginSockets(CookieMiddleware(URLRouter(_routes)))
_pages = Pages()


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    heartbeat.run_on(asyncio.get_running_loop())
    await (_sockets if scope["type"] == "websocket" else _pages)(as_seen_from_outside(scope), receive, send)
