"""The channel layer of the embedded mode."""

import asyncio
import time
from typing import Any

from channels.layers import InMemoryChannelLayer

_SWEEP_SECONDS = 30


class LocalChannelLayer(InMemoryChannelLayer):
    """The stock layer scans every channel on each send and receive; this one does it rarely.

    It is still not thread-safe: `games.table.notify` hands every send to the web process's event loop.
    """

    _swept_at = 0.0

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        """Without the stock task and deep copy for each member. Nobody changes our messages."""
        self._clean_expired()
        for channel in self.groups.get(group, ()):
            queue = self.channels.get(channel) or self.channels.setdefault(
                channel, asyncio.Queue(self.capacity)
            )
            if not queue.full():
                queue.put_nowait((time.time() + self.expiry, message))

    def _clean_expired(self) -> None:
        if time.monotonic() - self._swept_at > _SWEEP_SECONDS:
            self._swept_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]
