"""Django's pages, on a fixed set of threads.

Django's own handler makes a thread for each request, whose database connection outlives it, and a request
that is cancelled skips its clean-up. Here one call on one thread does a request from start to end.
"""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import Context
from io import BytesIO
from typing import IO, Any

from django.core import signals
from django.core.exceptions import PermissionDenied, RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import close_old_connections
from django.http import FileResponse, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import set_script_prefix

from dtz_site.errors import unavailable
from games.api import waiting
from games.api.access import WOKEN
from games.api.errors import Failure

logger = logging.getLogger(__name__)

_MOST_WAIT_SECONDS = 20
# The first that matches. Neither a tap nor a monitor queues behind slow pages, such as those that hash.
# Programs have few threads of their own, so that however much they ask, people's pages don't queue for it.
_LANES = (
    ("taps", r"/r/\d+/(act|poll)/", 8),
    ("monitors", r"/(healthz|metrics)/?", 2),
    ("bots", r"/api/v1/(rooms/.+|invitations|me/rooms)", 2),
    ("readers", r"/api/v1/.+", 2),
    ("pages", r".*", 6),
)
# Between two pieces of a stream, so that it never has the interpreter for long.
_REST_SECONDS = 0.01


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._lanes = [
            (re.compile(paths, re.DOTALL), ThreadPoolExecutor(threads, name))
            for name, paths, threads in _LANES
        ]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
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

    async def _answer(self, scope: Any, body: IO[bytes], send: Any) -> None:
        lane = next(lane for paths, lane in self._lanes if paths.fullmatch(scope["path"]))
        response = await self._run(lane, scope, body)
        if wanted := waiting.held_for(response):
            try:
                if await waiting.wait(wanted):
                    response = await self._run(lane, {**scope, WOKEN: True}, BytesIO())
            except Failure as failure:
                response = failure.response()
        if isinstance(response, StreamingHttpResponse):
            await self._stream(lane, response, send)
        else:
            await self.send_response(response, send)

    async def _stream(self, lane: Executor, response: StreamingHttpResponse, send: Any) -> None:
        response.streaming_content = _relayed(lane, iter(response))
        try:
            await self.send_response(response, send)
        except Exception as fault:
            if not isinstance(fault, PermissionDenied):
                logger.exception("A download failed on the way")
            # For our `WebServer`. Left to Daphne, it would try to answer 500 in the middle of the body.
            await send({"type": "dtz.break_off"})

    async def _run(self, lane: Executor, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        job = lane.submit(Context().run, self._respond, scope, body, time.monotonic())
        job.add_done_callback(lambda _job: body.close())
        return await asyncio.wrap_future(job)

    def _respond(self, scope: Any, body: IO[bytes], asked_at: float) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        if request is None:
            response: Any = refusal
        elif time.monotonic() - asked_at > _MOST_WAIT_SECONDS:
            response = unavailable(request)
        else:
            response = self.get_response(request)
        if response.streaming and not isinstance(response, FileResponse):
            # Closing the response would end its stream.
            close_old_connections()
            return response  # type: ignore[no-any-return]
        try:
            return _read_out(response) if response.streaming else response
        finally:
            response.close()


async def _relayed(lane: Executor, pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Each piece is a job of its own, so that a slow reader holds no thread."""
    while (piece := await asyncio.wrap_future(lane.submit(Context().run, _next_piece, pieces))) is not None:
        yield piece
        await asyncio.sleep(_REST_SECONDS)


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    try:
        return next(pieces, None)
    finally:
        close_old_connections()


def _read_out(stream: StreamingHttpResponse) -> HttpResponse:
    """For static files, which are small."""
    whole = HttpResponse(b"".join(stream), status=stream.status_code)
    whole.headers, whole.cookies = stream.headers, stream.cookies
    return whole
