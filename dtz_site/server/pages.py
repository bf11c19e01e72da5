"""Django's pages, on a fixed set of threads.

Django's own handler makes a thread for each request, whose database connection outlives it, and a request
that is cancelled skips its clean-up. Here one call on one thread does a request from start to end.
"""

import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import set_script_prefix

from dtz_site.errors import unavailable

_MOST_WAIT_SECONDS = 20
# The first that matches. Neither a tap nor a monitor queues behind slow pages, such as those that hash.
_LANES = (("taps", r"/r/\d+/(act|poll)/", 8), ("monitors", r"/(healthz|metrics)/?", 2), ("pages", r".*", 6))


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
        lane = next(lane for paths, lane in self._lanes if paths.fullmatch(scope["path"]))
        job = lane.submit(Context().run, self._respond, scope, body, time.monotonic())
        job.add_done_callback(lambda _job: body.close())
        answer, gone = asyncio.wrap_future(job), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                await self.send_response(answer.result(), send)
        finally:
            # A request that has not begun is dropped. One that has, runs to its end unheard.
            answer.cancel()
            gone.cancel()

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
        try:
            return _read_out(response) if response.streaming else response
        finally:
            response.close()


def _read_out(stream: StreamingHttpResponse) -> HttpResponse:
    """Only static files are streamed, and they are small."""
    whole = HttpResponse(b"".join(stream), status=stream.status_code)
    whole.headers, whole.cookies = stream.headers, stream.cookies
    return whole
