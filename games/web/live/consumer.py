"""A page's socket to its room."""

import logging
import time
from importlib import import_module
from typing import Any
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.db import Error as DatabaseFault
from django.http import HttpRequest
from django.utils import translation
from redis import RedisError

from games.rooms.opening import find_room
from games.table import Refused, Table, loading, notify, presence
from games.web import limits

from . import actions, heartbeat, socket_slots
from .frames import Feed, frame
from .questions import QUESTIONS
from .requests import Request
from .viewing import Viewer

logger = logging.getLogger(__name__)

NOT_ADMITTED, TOO_FAST, TOO_LARGE, TRY_AGAIN = 4403, 4429, 4413, 4503

_command = database_sync_to_async(actions.command)
_table_at_least = database_sync_to_async(loading.at_least)


class RoomConsumer(AsyncWebsocketConsumer):
    """It only closes on someone who may not stay; the page then learns why over HTTP."""

    is_open = False
    slot = notice = ""
    sent_at = 0.0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.base_send = send
        try:
            await super().__call__(scope, receive, send)
        except (DatabaseFault, RedisError, OSError) as fault:
            logger.warning("Closing a socket: %s", fault)
            await self.close(TRY_AGAIN)
        finally:
            heartbeat.consumers.discard(self)
            if self.slot:
                await database_sync_to_async(socket_slots.release)(self.slot)

    async def dispatch(self, message: dict[str, Any]) -> None:
        # The stock method hops to the database thread before every handler. Ours hop only when they query.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.session_key: str = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
        admitted = await database_sync_to_async(self._admit)()
        if not admitted:
            await self.close(NOT_ADMITTED)
            return
        translation.activate(self.feed.viewer.language)
        self.groups = [notify.room_group(self.room_id), notify.user_group(self.user_id)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        self.is_open, self.heard_at, self.allowance = True, time.monotonic(), float(limits.FRAME_BURST)
        heartbeat.consumers.add(self)
        # Read after joining the group, so that no change can fall between the two.
        await self.push(await database_sync_to_async(presence.arrive)(self.room_id, self.user_id))

    def _admit(self) -> bool:
        user_id = self._logged_in_id()
        room = find_room(self.scope["url_route"]["kwargs"]["number"]) if user_id else None
        if not (user_id and room and loading.current(room.pk).member(user_id)):
            return False
        asked = parse_qs(self.scope["query_string"].decode("latin-1")).get("language", [""])[0]
        language = asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        self.room_id, self.user_id, self.feed = room.pk, user_id, Feed(Viewer(user_id, language))
        self.slot = socket_slots.take(user_id) or ""
        return bool(self.slot)

    def _logged_in_id(self) -> int | None:
        """Read afresh each time, since a log-out, a ban or a new password can end a session."""
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.session_key)
        user_id: int | None = auth.get_user(request).pk
        return user_id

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
            await self.push(await self._table())
        elif request.action in QUESTIONS:
            table = await self._table()
            await self.push(table, reply=actions.answer(table, request))
        else:
            reply = await _command(self.room_id, request)
            await self.push(await self._table(), reply=reply)

    async def _within_limits(self, data: str | bytes) -> bool:
        now = time.monotonic()
        earned = (now - self.heard_at) * limits.FRAMES_A_SECOND
        self.heard_at, self.allowance = now, min(limits.FRAME_BURST, self.allowance + earned) - 1
        if len(data) > limits.FRAME_CHARACTERS:
            await self.end(TOO_LARGE)
        elif self.allowance < 0:
            await self.end(TOO_FAST)
        return self.is_open

    async def room_changed(self, event: dict[str, Any]) -> None:
        if self.is_open and self.feed.is_behind(event["revision"]):
            await self.push(await self._table(event["revision"]))

    async def access_changed(self, event: dict[str, Any]) -> None:
        if await database_sync_to_async(self._logged_in_id)() != self.user_id:
            await self.end(NOT_ADMITTED)

    async def _table(self, revision: int = 0) -> Table:
        table = loading.remembered(self.room_id)
        return (
            table
            if table and table.room.revision >= revision
            else await _table_at_least(self.room_id, revision)
        )

    async def push(self, table: Table, **header: Any) -> None:
        if table.member(self.user_id) is None:
            await self.end(NOT_ADMITTED)
        elif self.is_open:
            self.sent_at = time.monotonic()
            await self.send(self.feed.next_frame(table, **header))

    async def end(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)
