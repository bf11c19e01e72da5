"""One page's open socket, as the rest of the process sees it: something to send screens to, or to end."""

import logging
import time
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from games.table import Table
from games.web.screen.frames import Feed, frame

logger = logging.getLogger(__name__)

NOT_ADMITTED, SILENT, TOO_LARGE, TOO_FAST, TRY_AGAIN = 4403, 4408, 4413, 4429, 4503


class Connection(AsyncWebsocketConsumer):
    """It only closes on someone who may not stay; the page then learns why over HTTP."""

    room_id: int
    user_id: int
    session_key: str
    feed: Feed
    # On the monotonic clock: the page's last frame, its last stamp as present, and our last frame.
    heard_at: float
    noted_at: float
    sent_at: float

    is_open = awaits_reply = knows_of_trouble = is_asked = False
    slot = ""
    notice: str | None = None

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

    async def keep_alive(self, trouble: bool) -> None:
        """Silence would make the page blame its own connection for a database that is down."""
        self.sent_at, self.knows_of_trouble = time.monotonic(), trouble
        await self.send(frame({"revision": self.feed.revision, **({"trouble": True} if trouble else {})}))

    async def end_unless_logged_in(self, user_ids: dict[str, int]) -> None:
        if user_ids.get(self.session_key) != self.user_id:
            await self.end(NOT_ADMITTED)

    async def end(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)
