"""A page's socket to its room: let it in, hear its requests, and reply."""

import logging
import time
from typing import Any
from urllib.parse import parse_qsl

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from django.conf import settings
from django.db import Error as DatabaseFault
from django.utils import translation
from redis import RedisError

from games import actions, limits
from games.web import protocol
from games.web.screen.frames import Feed
from games.web.screen.viewing import Viewer
from games.web.wording import offered_language

from . import admission, audience, commands, slots, tables
from .connection import NOT_ADMITTED, TOO_FAST, TOO_LARGE, TRY_AGAIN, Connection

logger = logging.getLogger(__name__)


class RoomConsumer(Connection):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Without the stock channel for each socket, which `audience` replaces, or its thread hop a frame."""
        self.scope, self.base_send = scope, send
        try:
            while True:
                message = await receive()
                await getattr(self, get_handler_name(message))(message)
        except StopConsumer:
            pass
        except admission.Overloaded:
            await self.close(TRY_AGAIN)
        except (DatabaseFault, RedisError, OSError) as fault:
            logger.warning("Closing a socket: %s", fault)
            await self.close(TRY_AGAIN)
        finally:
            self.is_open = False
            if self.slot:
                slots.release_soon(self.slot)
                await audience.leave(self)

    async def connect(self) -> None:
        self.session_key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
        number = self.scope["url_route"]["kwargs"]["number"]
        ticket = await admission.admissions.submit(
            admission.Caller(self.session_key, number, time.monotonic())
        )
        if ticket is None:
            await self.close(NOT_ADMITTED)
            return
        self.room_id, self.user_id, self.slot = ticket
        asked = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
        language = offered_language(asked.get("language", ""))
        translation.activate(language)
        self.feed = Feed(Viewer(self.user_id, language))
        self.heard_at = self.noted_at = self.sent_at = time.monotonic()
        self.allowance = float(limits.FRAME_BURST)
        await audience.join(self)
        await self.accept()
        self.is_open = True
        # Read after joining, so that no change can fall between the two.
        await self.push(await tables.current(self.room_id), build=settings.BUILD)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_open or not await self._within_limits(text_data or bytes_data or ""):
            return
        message = protocol.read(text_data)
        if message.action == "beat":
            return
        if message.action == "sync":
            self.feed.start_over()
            await self.push(await tables.at_least(self.room_id))
        elif isinstance(message.request, actions.Command):
            self.awaits_reply = True
            outcome = await commands.perform(self.room_id, self.user_id, message.request, message.until)
            self.awaits_reply = False
            await self.push(await tables.at_least(self.room_id), reply=protocol.reply_to(message, outcome))
        else:
            table = await tables.at_least(self.room_id)
            await self.push(table, reply=protocol.answer(message, table, self.user_id))

    async def _within_limits(self, data: str | bytes) -> bool:
        now = time.monotonic()
        earned = (now - self.heard_at) * limits.FRAMES_A_SECOND
        self.heard_at, self.allowance = now, min(limits.FRAME_BURST, self.allowance + earned) - 1
        if len(data) > limits.FRAME_CHARACTERS:
            await self.end(TOO_LARGE)
        elif self.allowance < 0:
            await self.end(TOO_FAST)
        return self.is_open
