"""A page's side of the live protocol, without a browser."""

import json
import re
import secrets
import time
import urllib.error
import urllib.request
from contextlib import suppress

from websockets.sync.client import connect

_SLOT = re.compile(r'<template id="([\w-]+)">(.*?)</template>', re.S)
_CARD = re.compile(r'data-card="(\w+)"')


def cards_in(html):
    return _CARD.findall(html)


class Screen:
    """What a page would show after the frames that it has taken in."""

    def __init__(self):
        self.state, self.parts, self.revision = {}, {}, None

    def take(self, text):
        header, html = text.removeprefix("<!--").split("-->", 1)
        header = json.loads(header)
        if "state" in header:
            assert header.get("after") in (None, self.revision)
            self.state = {**({} if header.get("after") is None else self.state), **header["state"]}
            self.parts.update(_SLOT.findall(html))
            self.revision = header.get("revision")
        return header

    @property
    def hand(self):
        return cards_in(self.parts["hand"])

    def offers(self, test_id):
        return any(f'data-testid="{test_id}"' in html for html in self.parts.values())


def open_socket(url, path, session, origin=None, **options):
    cookie = {"Cookie": f"sessionid={session}"} if session else {}
    return connect(
        url.replace("http", "ws", 1) + path,
        origin=origin or url,
        additional_headers=cookie,
        proxy=None,
        max_queue=None,
        **options,
    )


class Client(Screen):
    def __init__(self, url, number, session, language="en", **options):
        super().__init__()
        self.frames = []
        self.socket = open_socket(
            url, f"/r/{number}/socket/?language={language}", session, **options
        ).__enter__()
        self.read()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def read(self, timeout=20):
        self.frames.append(self.socket.recv(timeout))
        header = self.take(self.frames[-1])
        if header.keys() - {"notice"} == {"revision", "now"}:
            self.socket.send('{"action": "beat"}')
        return header

    def catch_up(self):
        try:
            while True:
                self.read(0)
        except TimeoutError:
            return

    def until(self, condition, seconds=50):
        """Heartbeats keep coming, so no single read would ever give up."""
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting for {condition}"
            self.read()

    def ask(self, action, **fields):
        self.socket.send(json.dumps({"action": action, "version": self.state.get("version", ""), **fields}))
        while "reply" not in (header := self.read()):
            pass
        return header["reply"]

    def take_turn(self):
        hints = self.ask("hint").get("hints")
        return self.ask("play", cards=hints[0]) if hints else self.ask("pass")


def play_to_the_end(*clients):
    while not all(client.offers("match-result") for client in clients):
        for client in clients:
            client.catch_up()
            if client.state["mine"]:
                assert "done" in client.take_turn()
            elif client.offers("continue"):
                client.ask("continue")
            else:
                with suppress(TimeoutError):
                    client.read(0.005)


def fetch(url, session=None, headers=(), data=None, context=None):
    """The status, the text and the headers. With `data` it is a POST that passes the CSRF check."""
    token = secrets.token_hex(16)
    cookies = {"Cookie": f"sessionid={session or ''}; csrftoken={token}", "X-CSRFToken": token}
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    try:
        response = opener.open(urllib.request.Request(url, data, {**cookies, **dict(headers)}), timeout=30)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(errors="replace"), response.headers
