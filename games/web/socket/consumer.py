"""A page's socket to its room."""

import logging
import time
from typing import Any
from urllib.parse import parse_qsl

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import Error as DatabaseFault
from django.utils import translation
from redis import RedisError

from accounts.sessions import logged_in_ids
from games.table import Refused, Table
from games.web import limits
from games.web.screen.frames import Feed, frame
from games.web.screen.viewing import Viewer
from games.web.wording import offered_language

from . import actions, admission, audience, move_queue, socket_slots
from .questions import QUESTIONS
from .requests import Request

logger = logging.getLogger(__name__)

NOT_ADMITTED, TOO_FAST, TOO_LARGE, TRY_AGAIN = 4403, 4429, 4413, 4503


class RoomConsumer(AsyncWebsocketConsumer):
    """It only closes on someone who may not stay; the page then learns why over HTTP."""

    is_open = is_busy = False
    slot = ""
    notice: str | None = None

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
                socket_slots.release_soon(self.slot)
                await audience.leave(self)

    async def connect(self) -> None:
        self.session_key: str = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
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
        if "build" not in asked and dict(self.scope["headers"]).get(b"user-agent", b"").startswith(
            b"Mozilla"
        ):
            # A page too old to compare builds. This makes it load its address again.
            await self.send(frame({"gone": True}))
        # Read after joining, so that no change can fall between the two.
        await self.push(await audience.current_table(self.room_id), build=settings.BUILD)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_open or not await self._within_limits(text_data or bytes_data or ""):
            return
        try:
            request = Request(text_data, self.user_id)
        except Refused as refusal:
            await self.send(frame({"reply": {"error": str(refusal)}}))
            return
        if request.action == "beat":
            return
        if request.action == "sync":
            self.feed.start_over()
            await self.push(await audience.table_at_least(self.room_id))
        elif request.action in QUESTIONS:
            table = await audience.table_at_least(self.room_id)
            await self.push(table, reply=actions.answer(table, request))
        else:
            await self._obey(request)

    async def _obey(self, request: Request) -> None:
        self.is_busy = True
        reply = await move_queue.command(self.room_id, request)
        self.is_busy = False
        await self.push(await audience.table_at_least(self.room_id), reply=reply)

    async def _within_limits(self, data: str | bytes) -> bool:
        now = time.monotonic()
        earned = (now - self.heard_at) * limits.FRAMES_A_SECOND
        self.heard_at, self.allowance = now, min(limits.FRAME_BURST, self.allowance + earned) - 1
        if len(data) > limits.FRAME_CHARACTERS:
            await self.end(TOO_LARGE)
        elif self.allowance < 0:
            await self.end(TOO_FAST)
        return self.is_open

    async def recheck_access(self) -> None:
        try:
            await self.end_unless_logged_in(await database_sync_to_async(logged_in_ids)([self.session_key]))
        except DatabaseFault:
            await self.end(TRY_AGAIN)

    async def end_unless_logged_in(self, user_ids: dict[str, int]) -> None:
        if user_ids.get(self.session_key) != self.user_id:
            await self.end(NOT_ADMITTED)

    async def push(self, table: Table, **header: Any) -> None:
        if table.member(self.user_id) is None:
            await self.end(NOT_ADMITTED)
        elif self.is_open:
            self.sent_at = time.monotonic()
            try:
                text = self.feed.next_frame(table, **header)
            except Exception:
                # Whoever pushes has other rooms' sockets to go on to.
                logger.exception("Could not draw room %s", self.room_id)
                await self.end(TRY_AGAIN)
            else:
                await self.send(text)

    async def keep_alive(self) -> None:
        self.sent_at = time.monotonic()
        await self.send(frame({"revision": self.feed.revision}))

    async def end(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)
