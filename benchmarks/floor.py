"""The floor: the same Daphne, sending one fixed 1 KB frame to four sockets."""

import os
import sys
from collections import defaultdict
from typing import Any

import django
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from dtz_site import serving
from dtz_site.server.web_server import WebServer

FRAME = os.urandom(512).hex()
TABLES: defaultdict[str, list["Bare"]] = defaultdict(list)


class Bare(AsyncWebsocketConsumer):
    async def dispatch(self, message: dict[str, Any]) -> None:
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.group = self.scope["path"].strip("/")
        TABLES[self.group].append(self)
        await self.accept()
        await self.send(FRAME)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        for seat in TABLES[self.group]:
            await seat.send(FRAME)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "dtz_site.settings"
    django.setup()
    WebServer(
        Bare.as_asgi(), serving.listen("127.0.0.1", int(sys.argv[1])), lambda: print("ready", flush=True)
    ).run()
