"""Daphne, with compressed sockets, bounded buffers and a clean stop."""

import asyncio
import gc
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from daphne.server import Server, twisted_loop  # isort: skip  (it installs Twisted's reactor)
from autobahn.exception import Disconnected
from autobahn.websocket.compress import PerMessageDeflateOffer, PerMessageDeflateOfferAccept
from daphne.http_protocol import HTTPFactory, WebRequest
from twisted.internet import reactor

MOST_BODY_BYTES = 3 * 1024 * 1024
MOST_UNSENT_BYTES = 256 * 1024
_MOST_FRAME_BYTES = 256 * 1024
_MOST_ACCEPTS_A_TURN = 16
_MOST_STALL_SECONDS = 60


class _BoundedRequest(WebRequest):
    """Twisted would spool a body of any size to disk before Django hears of it."""

    _received = 0

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._received <= MOST_BODY_BYTES:
            super().handleContentChunk(data)

    def process(self) -> Any:
        # The API has a lower limit of its own, so it refuses the part that was kept, in JSON.
        if self._received <= MOST_BODY_BYTES or self.path.startswith(b"/api/v1/"):
            return super().process()
        self.request_start = time.time()
        return self.basic_error(
            413, b"Too Large", "文件太大，最多 2 MB。The file is too large: at most 2 MB."
        )


class _BoundedFactory(HTTPFactory):
    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = _BoundedRequest
        return protocol


def _unsent_bytes(transport: Any) -> int:
    return len(transport.dataBuffer) - transport.offset + transport._tempDataLen if transport else 0


def _write_at_once(transport: Any) -> None:
    """Twisted would keep a frame for the loop's next turn, behind other tables' moves."""
    write_later = transport.startWriting

    def write() -> None:
        # With nothing to send, Twisted is asking for a turn in which to close.
        if not _unsent_bytes(transport) or transport.doWrite() or _unsent_bytes(transport):
            write_later()

    transport.startWriting = write


async def _drained(request: Any) -> None:
    """A long answer goes no faster than it is read. Whoever stops reading is dropped."""
    until = time.monotonic() + _MOST_STALL_SECONDS
    while request.channel and _unsent_bytes(request.transport) > MOST_UNSENT_BYTES:
        if time.monotonic() > until:
            request.transport.abortConnection()
        await asyncio.sleep(0.1)


class WebServer(Server):
    """Serves a socket that the caller has bound, so that a busy port is known before anything starts."""

    def __init__(self, application: Any, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        super().__init__(
            application,
            endpoints=["adopted"],
            ready_callable=self._adopt,
            server_name="dtz",
            websocket_max_message_size=_MOST_FRAME_BYTES,
            websocket_max_frame_size=_MOST_FRAME_BYTES,
        )
        self.endpoints: list[str] = []
        self._listener = listener
        self._on_ready = on_ready

    def _adopt(self) -> None:
        self.ws_factory.setProtocolOptions(perMessageCompressionAccept=_accept_deflate)
        self.http_factory = _BoundedFactory(self)
        self._listener.setblocking(False)
        running: Any = reactor
        accept_few_at_a_time(
            running.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)
        )
        self._listener.close()
        twisted_loop.call_soon(self._on_ready)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "dtz.break_off":
            if protocol.channel:
                protocol.transport.abortConnection()
            return
        if message["type"] == "websocket.accept":
            _write_at_once(protocol.transport)
        # A socket that is closing is no fault of whoever sends to it, who may have others to send to.
        with suppress(Disconnected):
            await super().handle_reply(protocol, message)
        # Twisted would buffer without end for a client that never reads.
        if message["type"] == "websocket.send" and _unsent_bytes(protocol.transport) > MOST_UNSENT_BYTES:
            protocol.dropConnection(abort=True)
        elif message.get("more_body"):
            await _drained(protocol)

    def protocol_disconnected(self, protocol: Any) -> None:
        super().protocol_disconnected(protocol)
        # A protocol is in a cycle, so its zlib state would otherwise wait for a full collection.
        if deflate := getattr(protocol, "_perMessageCompress", None):
            deflate._compressor = deflate._decompressor = None

    def run(self) -> None:
        # Collections stop every table, so there are fewer and shorter ones.
        gc.freeze()
        gc.set_threshold(50_000, 4, 4)
        # The loop lets go of the interpreter several times a frame, and waits this long if a thread takes it.
        sys.setswitchinterval(0.001)
        # A script's background jobs start with SIGINT ignored, and Twisted would leave it so.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Twisted's timers run on the wall clock, and would stand still for as long as that is set back.
        timers: Any = reactor
        timers.seconds = time.monotonic
        super().run()
        # Tasks left for the interpreter's exit to collect can crash Python 3.11.
        leftovers = asyncio.all_tasks(twisted_loop)
        for task in leftovers:
            task.cancel()
        if leftovers:
            with suppress(RuntimeError):
                twisted_loop.run_until_complete(asyncio.wait(leftovers, timeout=3))


def accept_few_at_a_time(port: Any) -> None:
    """Twisted would take all that wait. Thousands then advance in step, and time out before any is done."""
    accept = port.doRead

    def accept_a_few() -> None:
        port.numberAccepts = _MOST_ACCEPTS_A_TURN
        accept()

    port.doRead = accept_a_few


def _accept_deflate(offers: list[Any]) -> Any:
    for offer in offers:
        if isinstance(offer, PerMessageDeflateOffer):
            # Small windows and a low memory level keep a socket's zlib state small.
            return PerMessageDeflateOfferAccept(
                offer,
                request_max_window_bits=9 if offer.accept_max_window_bits else 0,
                window_bits=min(11, offer.request_max_window_bits or 15),
                mem_level=3,
                max_message_size=_MOST_FRAME_BYTES,
            )
    return None
