"""Daphne, with compressed sockets and a clean stop."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from daphne.server import Server, twisted_loop  # isort: skip  (it installs Twisted's reactor)
from autobahn.websocket.compress import PerMessageDeflateOffer, PerMessageDeflateOfferAccept
from twisted.internet import reactor


class WebServer(Server):
    """Serves a socket that the caller has bound, so that a busy port is known before anything starts."""

    def __init__(self, application: Any, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        super().__init__(application, endpoints=["adopted"], ready_callable=self._adopt, server_name="dtz")
        self.endpoints: list[str] = []
        self._listener = listener
        self._on_ready = on_ready

    def _adopt(self) -> None:
        self.ws_factory.setProtocolOptions(perMessageCompressionAccept=_accept_deflate)
        self._listener.setblocking(False)
        running: Any = reactor
        running.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)
        self._listener.close()
        twisted_loop.call_soon(self._on_ready)

    def run(self) -> None:
        super().run()
        # Tasks left for the interpreter's exit to collect can crash Python 3.11.
        leftovers = asyncio.all_tasks(twisted_loop)
        for task in leftovers:
            task.cancel()
        if leftovers:
            with suppress(RuntimeError):
                twisted_loop.run_until_complete(asyncio.wait(leftovers, timeout=3))


def _accept_deflate(offers: list[Any]) -> Any:
    for offer in offers:
        if isinstance(offer, PerMessageDeflateOffer):
            # A small window and memory level keep a socket's compressor near 40 KB instead of 260.
            return PerMessageDeflateOfferAccept(
                offer, window_bits=min(13, offer.request_max_window_bits or 15), mem_level=4
            )
    return None
