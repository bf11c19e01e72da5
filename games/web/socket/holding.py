"""Requests that have to wait do so on the event loop, with no thread and no database connection.

A view answers as things stand, and sets `waits_for`. The server awaits that, and then either sends the
answer or runs the request again.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from games.table.refusal import Busy

BUSY_PAUSE_SECONDS = 0.02


@dataclass
class Stay:
    """A request's time in this process, over all its runs."""

    arrived_at: float = field(default_factory=time.monotonic)
    is_repeat: bool = False
    waits_for: Callable[[], Awaitable[bool]] | None = None
    """Says whether the request may have another answer by now."""


def stay_of(request: HttpRequest) -> Stay:
    stay: Stay = vars(request).setdefault("stay", Stay())
    return stay


class WaitOutLocks(MiddlewareMixin):
    """A command that finds its room locked is tried again, until it is too late and is refused."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Busy):
            return None
        stay_of(request).waits_for = lambda: asyncio.sleep(5 * BUSY_PAUSE_SECONDS, True)
        return HttpResponse(status=409)
