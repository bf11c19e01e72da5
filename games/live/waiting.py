"""A program's request that waits for its room to change, or for an invitation."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from accounts.models import Token
from dtz_site.common import limits
from dtz_site.common.lanes import stay_of
from games.api.access import TokenRequest, working_token_ids
from games.api.errors import ApiCode, Failure
from games.models import Seat
from games.table import Table

from . import hub


def wait_for_a_change(request: TokenRequest, seconds: int, room_id: int = 0, revision: int = 0) -> None:
    stay = stay_of(request)
    stay.waits_for = Wait(request.auth, stay.arrived_at + seconds, room_id, revision).run


@dataclass(eq=False)
class Wait(hub.Watcher):
    token: Token
    until: float
    room_id: int
    revision: int
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    async def run(self) -> bool:
        """Whether the request may have another answer by now. Raises Failure past a limit."""
        self.user_id = self.token.user_id
        if hub.count(Wait, self.user_id) >= limits.API_WAITS_A_USER:
            raise Failure(ApiCode.TOO_MANY_WAITS, most=limits.API_WAITS_A_USER)
        if hub.count(Wait) >= limits.API_WAITS_A_PROCESS:
            raise Failure(ApiCode.UNAVAILABLE)
        with hub.watching(self), suppress(TimeoutError):
            async with asyncio.timeout(self.until - time.monotonic()):
                # A change may have come since the view looked.
                await hub.judge_anew([self])
                await self.woken.wait()
        return self.woken.is_set()

    async def show(self, table: Table) -> None:
        if table.room.revision != self.revision:
            self.woken.set()

    def is_present_at(self, table: Table) -> bool:
        """Looking at a room does not accept its invitation."""
        seat = table.seat_of(self.user_id)
        return seat is not None and not seat.is_yet_to_come

    @classmethod
    def news_for(cls, watchers: Sequence[Self], is_thorough: bool) -> list[bool]:
        """Whether its token has ended, or its invitation has come."""
        working = working_token_ids([each.token.pk for each in watchers])
        idle = [each.user_id for each in watchers if not each.room_id]
        invited = set(Seat.objects.invitations().filter(user__in=idle).values_list("user_id", flat=True))
        return [
            each.token.pk not in working or (each.user_id in invited and not each.room_id)
            for each in watchers
        ]

    async def tell(self, table: Table | None, news: bool) -> None:
        if news:
            self.woken.set()
        elif table:
            await self.show(table)

    async def give_up(self) -> None:
        self.woken.set()
