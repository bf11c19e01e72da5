"""Django's pages, on a fixed set of threads.

Django's own handler makes a thread for each request, whose database connection outlives it, and a request
that is cancelled skips its clean-up. Here one call on one thread does a request from start to end.
"""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

from django.core import signals
from django.core.exceptions import PermissionDenied, RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import Resolver404, resolve, set_script_prefix

from dtz_site.common import lanes
from dtz_site.common.lanes import Stay
from dtz_site.errors import unavailable
from dtz_site.health.monitoring import MONITORS
from games.api.errors import Failure

logger = logging.getLogger(__name__)
# Between two pieces of a stream, so that it never has the interpreter for long.
_REST_SECONDS = 0.01


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            with await self.read_body(receive) as file:
                body = file.read()
        except RequestAborted:
            return
        answer, gone = asyncio.create_task(self._answer(scope, body, send)), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                answer.result()
        finally:
            # A request that has not begun is dropped. One that has, runs to its end unheard.
            answer.cancel()
            gone.cancel()

    async def _answer(self, scope: Any, body: bytes, send: Any) -> None:
        stay = Stay()
        response = await self._run(scope, body, stay)
        try:
            while stay.waits_for and await stay.waits_for():
                stay = Stay(stay.arrived_at, is_repeat=True)
                response = await self._run(scope, body, stay)
        except Failure as failure:
            response = failure.response()
        if isinstance(response, StreamingHttpResponse):
            await self._stream(response, send)
        else:
            await self.send_response(response, send)

    async def _stream(self, response: StreamingHttpResponse, send: Any) -> None:
        response.streaming_content = _relayed(iter(response))
        try:
            await self.send_response(response, send)
        except Exception as fault:
            if not isinstance(fault, PermissionDenied):
                logger.exception("A download failed on the way")
            # For our `WebServer`. Left to Daphne, it would try to answer 500 in the middle of the body.
            await send({"type": "dtz.break_off"})

    async def _run(self, scope: Any, body: bytes, stay: Stay) -> HttpResponseBase:
        request, refusal = self.create_request(scope, BytesIO(body))
        if request is None:
            return refusal  # type: ignore[return-value]
        vars(request)["stay"] = stay
        lane, most_ahead = _lane_of(request.path_info)
        try:
            return await lane.run(self._respond, scope, request, most_ahead=most_ahead - lanes.SOCKETS.jobs)
        except lanes.Overloaded:
            # A page keeps what it shows, and asks later.
            nothing_for_now = HttpResponse(status=204, headers={"Cache-Control": "no-store"})
            return nothing_for_now if most_ahead < math.inf else unavailable(request)

    def _respond(self, scope: Any, request: HttpRequest) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        response: Any = self.get_response(request)
        # Closing a response would end its stream.
        if response.streaming and not isinstance(response, FileResponse):
            return response  # type: ignore[no-any-return]
        try:
            return _read_out(response) if response.streaming else response
        finally:
            response.close()


def _lane_of(path: str) -> tuple[lanes.Lane, float]:
    with suppress(Resolver404):
        view = MONITORS.get(path.rstrip("/")) or resolve(path).func
        return getattr(view, "lane", (lanes.PAGES, math.inf))
    return lanes.PAGES, math.inf


async def _relayed(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Each piece is a job of its own, so that a slow reader holds no thread."""
    while (piece := await lanes.PAGES.run(next, pieces, None)) is not None:
        yield piece
        await asyncio.sleep(_REST_SECONDS)


def _read_out(stream: StreamingHttpResponse) -> HttpResponse:
    """For static files, which are small."""
    whole = HttpResponse(b"".join(stream), status=stream.status_code)
    whole.headers, whole.cookies = stream.headers, stream.cookies
    return whole
