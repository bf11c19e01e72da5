"""A bad network on loopback, in front of one of our own sites."""

import socket
import threading
from contextlib import suppress


class FaultyProxy:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.blocks_sockets = False
        self.pushes_to_lose = 0
        self.bytes_down = 0
        self._flowing = threading.Event()
        self._flowing.set()
        self._era = 0
        self._open, self._sockets, self._dead = [], set(), set()
        threading.Thread(target=self._accept, daemon=True).start()

    def go_silent(self):
        """Nothing passes, and nothing is closed."""
        self._flowing.clear()

    def come_back(self, deliver_late=False):
        """The old connections stay dead, unless what they hold is to arrive after all."""
        self._era += not deliver_late
        self._flowing.set()

    def kill_sockets_silently(self):
        """As a phone's sleep does. Plain requests still get through."""
        self._dead = {*self._sockets}

    def close(self):
        self.come_back()
        for end in [self._listener, *self._open]:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                self._open.append(browser := self._listener.accept()[0])
                self._open.append(site := socket.create_connection(self._target))
                for relay in (self._up, self._down):
                    threading.Thread(target=relay, args=(browser, site, self._era), daemon=True).start()

    def _passes(self, browser, era):
        self._flowing.wait()
        return era == self._era and browser not in self._dead

    def _up(self, browser, site, era):
        with suppress(OSError):
            while (data := browser.recv(65536)) and self._passes(browser, era):
                if b"Upgrade: websocket" in data:
                    if self.blocks_sockets:
                        return browser.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
                    self._sockets.add(browser)
                    # Uncompressed, so that one frame can be lost without spoiling the rest.
                    data = data.replace(b"Sec-WebSocket-Extensions", b"X-Removed")
                site.sendall(data)
            if self._passes(browser, era):
                site.shutdown(socket.SHUT_WR)
        return None

    def _down(self, browser, site, era):
        with suppress(OSError):
            while (data := site.recv(1 << 20)) and self._passes(browser, era):
                self.bytes_down += len(data)
                if browser in self._sockets and self.pushes_to_lose and b"<template" in data:
                    self.pushes_to_lose -= 1
                else:
                    browser.sendall(data)
            if self._passes(browser, era):
                browser.shutdown(socket.SHUT_WR)
