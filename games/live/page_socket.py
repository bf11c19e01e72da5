"""What every socket from a page does alike: its loop, its limits and its end."""

import logging
import time
from contextlib import ExitStack
from typing import Any
from urllib.parse import parse_qsl

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from dtz_site.common import limits

from . import hub

logger = logging.getLogger(__name__)

NOT_ADMITTED, SILENT, TOO_LARGE, TOO_FAST, TRY_AGAIN = 4403, 4408, 4413, 4429, 4503
_SILENCE_SECONDS = 60


class PageSocket(AsyncWebsocketConsumer, hub.Watcher):
    """It only closes on someone who may not stay; the page then learns why over HTTP."""

    is_open = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Without the stock channel for each socket, which the hub replaces, or its thread hop a frame."""
        self.scope, self.base_send = scope, send
        self.session_key = scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
        self.asked = dict(parse_qsl(scope["query_string"].decode("latin-1")))
        # On the monotonic clock: the page's last frame, its last stamp as present, and our last frame.
        self.heard_at = self.noted_at = self.sent_at = time.monotonic()
        self.allowance = float(limits.FRAME_BURST)
        with ExitStack() as self.leaving:
            try:
                while True:
                    message = await receive()
                    await getattr(self, get_handler_name(message))(message)
            except StopConsumer:
                pass
            except hub.TROUBLE as fault:
                logger.info("Closing a socket: %r", fault)
                await self.close(TRY_AGAIN)
            finally:
                self.is_open = False

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def end(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)

    async def give_up(self) -> None:
        await self.end(TRY_AGAIN)

    @property
    def has_fallen_silent(self) -> bool:
        return time.monotonic() - self.heard_at > _SILENCE_SECONDS

    def is_due_a_stamp(self, every_seconds: float) -> bool:
        """Whether it has been heard from since it was last noted as present. It then counts as noted."""
        now = time.monotonic()
        is_due = self.noted_at < min(self.heard_at, now - every_seconds)
        self.noted_at = now if is_due else self.noted_at
        return is_due

    async def within_limits(self, data: str | bytes) -> bool:
        now = time.monotonic()
        earned = (now - self.heard_at) * limits.FRAMES_A_SECOND
        self.heard_at, self.allowance = now, min(limits.FRAME_BURST, self.allowance + earned) - 1
        if len(data) > limits.FRAME_CHARACTERS:
            await self.end(TOO_LARGE)
        elif self.allowance < 0:
            await self.end(TOO_FAST)
        return self.is_open
