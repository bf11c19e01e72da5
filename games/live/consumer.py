"""A page's socket to its room: let it in, hear its requests, reply, and send it what changes."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

from django.conf import settings
from django.core.cache import cache
from django.utils import translation
from redis import RedisError

from accounts.models import SiteSettings
from accounts.phones import logged_in_ids
from dtz_site.common import lanes
from dtz_site.common.fragments import offered_language
from dtz_site.common.limits import SOCKETS_A_USER
from games.models import Room
from games.refusals import Busy, Code, Refused
from games.table import Table, actions
from games.table.clock import presence
from games.table.signals import phones_with_a_question
from games.table.store import loading

from . import hub, protocol
from .hub import BUSY_PAUSE_SECONDS
from .page_socket import NOT_ADMITTED, SILENT, TRY_AGAIN, PageSocket
from .screen.frames import Feed, frame, notice_for
from .screen.overlays import Viewer

logger = logging.getLogger(__name__)
_NOTE_EVERY_SECONDS = 5


class News(NamedTuple):
    is_logged_in: bool
    site_notice: str
    is_asked: bool
    """Whether the site has a question for this phone, which its page then fetches."""


class RoomConsumer(PageSocket):
    awaits_reply = knows_of_trouble = False
    told: tuple[str, bool] | None = None

    async def connect(self) -> None:
        number = self.scope["url_route"]["kwargs"]["number"]
        ticket = await lanes.SOCKETS.run(
            admit, self.session_key, number, most_ahead=lanes.MOST_AHEAD_OF_A_SOCKET
        )
        if ticket is None:
            await self.close(NOT_ADMITTED)
            return
        self.room_id, self.user_id, self.slot = ticket
        self.leaving.callback(hub.start, asyncio.to_thread(release_slot, self.slot))
        language = offered_language(self.asked.get("language", ""))
        translation.activate(language)
        self.feed = Feed(Viewer(self.user_id, language))
        self.leaving.enter_context(hub.watching(self))
        # Read after joining, so that no change can fall between the two.
        table = await lanes.SOCKETS.run(loading.current, self.room_id)
        await self.accept()
        self.is_open = True
        await self.push(loading.remembered(self.room_id) or table, build=settings.BUILD)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_open or not await self.within_limits(text_data or bytes_data or ""):
            return
        message = protocol.read(text_data, self.heard_at)
        if message.action == "sync":
            self.feed.start_over()
            await self.push(await hub.table_of(self.room_id))
        elif isinstance(message.request, actions.Command):
            self.awaits_reply = True
            refusal = await self._perform(message.request, message.until)
            self.awaits_reply = False
            await self.push(await hub.table_of(self.room_id), reply=protocol.reply_to(message, refusal))
        elif message.action != "beat":
            table = await hub.table_of(self.room_id)
            await self.push(table, reply=protocol.respond(message, table, self.user_id))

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

    def is_owed_a_frame(self, lately: float, is_database_up: bool) -> bool:
        return self.is_open and (self.sent_at < lately or (self.knows_of_trouble and is_database_up))

    async def keep_alive(self, trouble: bool) -> None:
        """Silence would make the page blame its own connection for a database that is down."""
        self.sent_at, self.knows_of_trouble = time.monotonic(), trouble
        await self.send(frame({"revision": self.feed.revision, **({"trouble": True} if trouble else {})}))

    async def show(self, table: Table) -> None:
        # Whoever waits for a reply gets the change in the same frame.
        if not self.awaits_reply and (self.feed.is_behind(table.room.revision) or table.is_aside):
            await self.push(table)

    def is_present_at(self, table: Table) -> bool:
        return self.is_due_a_stamp(_NOTE_EVERY_SECONDS)

    @classmethod
    def news_for(cls, watchers: Sequence[Self], is_thorough: bool) -> list[News]:
        if is_thorough:
            renew_slots([each.slot for each in watchers if each.is_open])
        keys = [each.session_key for each in watchers]
        user_ids = (
            logged_in_ids(keys) if is_thorough else {each.session_key: each.user_id for each in watchers}
        )
        asked = phones_with_a_question(keys)
        notice = SiteSettings.current().notice
        return [
            News(user_ids.get(each.session_key) == each.user_id, notice, each.session_key in asked)
            for each in watchers
        ]

    async def tell(self, table: Table | None, news: News) -> None:
        if table is None or not news.is_logged_in:
            await self.end(NOT_ADMITTED)
            return
        notice = notice_for(table, self.feed.viewer.language, news.site_notice)
        if self.has_fallen_silent:
            await self.end(SILENT)
        elif self.is_open and self.told != (notice, news.is_asked):
            self.told = notice, news.is_asked
            await self.push(table, notice=notice, asked=news.is_asked)
        else:
            await self.show(table)

    async def _perform(self, command: actions.Command, until: float) -> Refused | None:
        """A locked room is waited for here, where that holds up no other. Too late, it is refused."""
        while True:
            try:
                await lanes.COMMANDS.run(actions.perform, self.room_id, self.user_id, command, until, False)
            except Busy:
                await asyncio.sleep(BUSY_PAUSE_SECONDS)
            except lanes.Overloaded:
                return Refused(Code.NOT_SAVED)
            except Refused as refusal:
                return refusal
            else:
                return None


LEASE_SECONDS = 60


def admit(session_key: str, number: str) -> tuple[int, int, str] | None:
    """The ids of the room and of the user, and a slot, if they have a place there."""
    if (user_id := logged_in_ids([session_key]).get(session_key)) is None:
        return None
    rooms = Room.objects.filter(number=number).exclude(status=Room.Status.CLOSED)
    for table in loading.at_least(dict(rooms.values_list("pk", "revision"))).values():
        presence.note_present([(table, user_id)])
        if table.member(user_id) and (slot := _take_slot(user_id)):
            return table.room.pk, user_id, slot
    return None


def renew_slots(slots: list[str]) -> None:
    with suppress(RedisError):
        cache.set_many(dict.fromkeys(slots, 1), LEASE_SECONDS)


def release_slot(slot: str) -> None:
    with suppress(RedisError):
        cache.delete(slot)


def _take_slot(user_id: int) -> str | None:
    slots = [f"socket:{user_id}:{number}" for number in range(SOCKETS_A_USER)]
    with suppress(RedisError):
        return next((slot for slot in slots if cache.add(slot, 1, LEASE_SECONDS)), None)
    return slots[0]
