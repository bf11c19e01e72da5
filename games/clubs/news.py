"""The one way in which a member's open page hears of a call, or that a club has changed.

It is told only versions, and fetches a part of itself when that has another. `static/js/news.js` is its side.
"""

import json
import time
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Self

from django.utils import timezone

from accounts.phones import logged_in_ids
from dtz_site.common import lanes, limits
from games.live import hub
from games.live.page_socket import NOT_ADMITTED, SILENT, PageSocket
from games.models import Member, Seat, Visitor, Whereabouts
from games.table import Table

from . import presence, ringing

Page = Whereabouts.Page
Versions = dict[str, str]

_SHOW_CLUBS = (Page.CLUB, Page.LOBBY)
# A page answers each frame, which shows that she is still there. Both are within `presence.HERE_FOR`.
_BEAT_SECONDS, _HIDDEN_BEAT_SECONDS = 8, 20
# Evenings end, and times to play pass, with no change to any row.
_REDRAWN_EVERY_SECONDS = 600


def page_named(name: str | None) -> str:
    return name if name in Page.values else Page.OTHER.value


def versions_for(pages: Sequence[tuple[int, str]]) -> list[Versions]:
    """Takes users' ids, each with the kind of a page. All of them share a few queries."""
    rings = ringing.rings_for({user_id for user_id, _page in pages})
    clubs = clubs_versions({user_id for user_id, page in pages if page in _SHOW_CLUBS})
    return [
        {"calls": rings[user_id].version if user_id in rings else ""}
        | ({"clubs": clubs[user_id]} if page in _SHOW_CLUBS else {})
        for user_id, page in pages
    ]


def clubs_versions(user_ids: Collection[int]) -> dict[int, str]:
    """For each user. It changes whenever a page of one of her clubs would, and not with each move."""
    own = list(
        Member.objects.current().filter(user__in=user_ids).values_list("user", "club", "club__revision")
    )
    shown = _shown_of({club_id for _user_id, club_id, _revision in own})
    facts = defaultdict(list)
    for user_id, club_id, revision in own:
        facts[user_id].append((revision, shown[club_id]))
    period = timezone.now().timestamp() // _REDRAWN_EVERY_SECONDS
    return {user_id: _digest((period, facts[user_id])) for user_id in user_ids}


def _shown_of(club_ids: Collection[int]) -> dict[int, str]:
    if not club_ids:
        return {}
    facts: dict[int | None, list[object]] = defaultdict(list)
    room = ("room__club", "room__status", "room__match__paused", "room__rules")
    seats = Seat.objects.filter(room__club__in=club_ids).order_by("pk")
    line = Visitor.objects.filter(room__club__in=club_ids, in_line_since__isnull=False).order_by("pk")
    for club_id, *row in (
        *seats.values_list(*room, "pk", "index", "name", "attendance", "at_result"),
        *line.values_list("room__club", "pk"),
    ):
        facts[club_id].append(row)
    for club_id, here in presence.here_in(club_ids).items():
        facts[club_id] += [
            (member.pk, member.user and member.user.face + member.user.photo, doing) for member, doing in here
        ]
    return {club_id: _digest(facts[club_id]) for club_id in club_ids}


def _digest(facts: object) -> str:
    return str(zlib.crc32(repr(facts).encode()))


class Listener(PageSocket):
    """The page sends its kind, in answer to each frame and whenever it is hidden or shown."""

    room_id = 0
    told: Versions | None = None

    async def connect(self) -> None:
        known = await lanes.SOCKETS.run(
            logged_in_ids, [self.session_key], most_ahead=lanes.MOST_AHEAD_OF_A_POLL
        )
        self.user_id, self.page = known.get(self.session_key, 0), page_named(self.asked.get("page"))
        if not self.user_id or hub.count(Listener, self.user_id) >= limits.SOCKETS_A_USER:
            await self.close(NOT_ADMITTED)
            return
        self.leaving.enter_context(hub.watching(self))
        await self.accept()
        self.is_open, self.noted_at = True, 0
        await hub.look_after([self], lanes.SOCKETS, is_thorough=False)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if await self.within_limits(text_data or bytes_data or "") and page_named(text_data) != self.page:
            self.page, self.noted_at = page_named(text_data), 0

    async def show(self, table: Table) -> None:
        """It waits for no room."""

    def is_present_at(self, table: Table) -> bool:
        return False

    @classmethod
    def news_for(cls, watchers: Sequence[Self], is_thorough: bool) -> list[Versions | None]:
        """None for a page whose user has gone."""
        keys = {each.session_key: each.user_id for each in watchers}
        user_ids = logged_in_ids(keys) if is_thorough else keys
        staying = [each for each in watchers if user_ids.get(each.session_key) == each.user_id]
        presence.note_pages(
            (each.user_id, each.page) for each in staying if each.is_due_a_stamp(_BEAT_SECONDS)
        )
        versions = dict(
            zip(staying, versions_for([(each.user_id, each.page) for each in staying]), strict=True)
        )
        return [versions.get(each) for each in watchers]

    async def tell(self, table: Table | None, news: Versions | None) -> None:
        beat = _HIDDEN_BEAT_SECONDS if self.page == Page.HIDDEN else _BEAT_SECONDS
        if news is None or self.has_fallen_silent:
            await self.end(SILENT if news else NOT_ADMITTED)
        elif self.is_open and (news != self.told or time.monotonic() - self.sent_at > beat):
            self.told, self.sent_at = news, time.monotonic()
            await self.send(json.dumps(news))
