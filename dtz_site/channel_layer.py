"""The channel layer of the embedded mode."""

import time

from channels.layers import InMemoryChannelLayer

_SWEEP_SECONDS = 30


class LocalChannelLayer(InMemoryChannelLayer):
    """The stock layer scans every channel on each send and receive; this one does it rarely.

    It is still not thread-safe: `games.table.notify` hands every send to the web process's event loop.
    """

    _swept_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self._swept_at > _SWEEP_SECONDS:
            self._swept_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]
