"""The drill's players: real sockets that reconnect, repeat and delay as bad phones do, and keep a ledger."""

import asyncio
import json
import time
from collections import Counter, deque
from contextlib import suppress
from http.client import HTTPException

from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus, WebSocketException

from tests.support.sockets import Screen, fetch


class Ledger:
    def __init__(self):
        self.sent = set()
        self.acknowledged = Counter()
        self.mischief = Counter()
        self.server_errors = []
        self.rematches = True


class DrillTable:
    def __init__(self, number, has_hard_bot):
        self.number, self.has_hard_bot = number, has_hard_bot
        self.furthest = (0, 0, 0)
        self.moved_at = time.monotonic()

    def saw(self, state):
        """Progress is a later move, deal or match than any seen before."""
        if "version" in state:
            (match, version), deal = state["version"].split(":"), state["deal"].split(":")[1]
            if (now := (int(match), int(deal), int(version))) > self.furthest:
                self.furthest, self.moved_at = now, time.monotonic()


class Player:
    def __init__(self, table, seat, session, urls, ledger, dice, think_seconds):
        self.table, self.seat, self.session, self.urls = table, seat, session, urls
        self.ledger, self.dice, self.think_seconds = ledger, dice, think_seconds
        self.screen, self.socket = Screen(), None
        self.moves, self.recent = {}, deque(maxlen=20)
        self.ids = iter(range(1, 2**40))
        self.hints = {}
        self.unanswered = 0
        self.url, self.urls_used = None, set()

    async def run(self):
        self.loop = asyncio.get_running_loop()
        while True:
            # Another process than the one that failed, as a proxy would choose.
            url = self.url = self.dice.choice([each for each in self.urls if each != self.url] or self.urls)
            self.urls_used.add(url)
            with suppress(OSError, HTTPException, WebSocketException):
                try:
                    await self._over_a_socket(url)
                except InvalidStatus:
                    await self._by_polling(url)
            await asyncio.sleep(0.5 + self.dice.random())

    async def _over_a_socket(self, url):
        address = f"{url.replace('http', 'ws')}/r/{self.table.number}/socket/"
        options = {"origin": url, "proxy": None, "open_timeout": 5, "close_timeout": 0.1}
        async with connect(
            address, additional_headers={"Cookie": f"sessionid={self.session}"}, **options
        ) as self.socket:
            self._transmit, self.unanswered = self._send_on_socket, 0
            acting = asyncio.create_task(self._act())
            try:
                while True:
                    if self._hear(await asyncio.wait_for(self.socket.recv(), 8)):
                        self.unanswered -= 1
                    else:
                        await self.socket.send('{"action":"beat"}')
            finally:
                acting.cancel()

    async def _send_on_socket(self, text):
        self.unanswered += 1
        await self.socket.send(text)

    async def _by_polling(self, url):
        """As the page does when it is refused a socket, which it is while Redis is down."""

        async def request(text=None):
            address = f"{url}/r/{self.table.number}/{'act' if text else 'poll'}/"
            headers = {"Content-Type": "application/json"}
            self.unanswered = 1
            status, frame, _headers = await asyncio.to_thread(
                fetch, address, self.session, headers, text and text.encode()
            )
            self.unanswered = 0
            if status == 500:
                self.ledger.server_errors.append(address)
            if status != 200:
                raise ConnectionError(status)
            self._hear(frame)

        self._transmit = request
        await request()
        await self._next_step()
        await self._next_step()

    def drop(self):
        if self.socket:
            self.loop.call_soon_threadsafe(self.socket.transport.abort)

    def _hear(self, frame):
        reply = self.screen.take(frame).get("reply", {})
        self.table.saw(self.screen.state)
        if reply.get("hints") is not None and self.screen.state["mine"]:
            self.hints = {reply["version"]: reply["hints"]}
        if reply.get("done") and reply["id"] in self.moves:
            self.ledger.acknowledged[self.moves[reply["id"]]] += 1
        return reply

    async def _act(self):
        with suppress(WebSocketException):
            while True:
                await asyncio.sleep(self.think_seconds * (0.5 + self.dice.random()) / 2)
                # Asking again meanwhile would bury a busy server, and the next real move, in repeats.
                if not self.unanswered:
                    await self._next_step()

    async def _next_step(self):
        state = self.screen.state
        version = state.get("version")
        if state.get("mine") and version not in self.hints:
            await self._send(action="hint")
        elif state.get("mine"):
            await self._move(version, (self.hints[version] or [""])[0])
        elif self.screen.offers("stop-autoplay"):
            await self._send(action="autoplay", on=False)
        elif self.screen.offers("continue"):
            await self._send(action="continue", version=version)
        elif self.screen.offers("rematch") and self.ledger.rematches:
            await self._send(action="ready", on=True)

    async def _move(self, version, cards):
        match, made = map(int, version.split(":"))
        move, id = (match, made + 1, self.seat, cards), next(self.ids)
        self.moves[id] = move
        self.ledger.sent.add(move)
        frame = json.dumps(
            {"id": id, "action": "play" if cards else "pass", "cards": cards, "version": version}
        )
        self.recent.append(frame)
        frames = [frame]
        if self.dice.random() < 0.1:
            self.ledger.mischief["frames repeated"] += 1
            frames.append(frame)
        if self.dice.random() < 0.1:
            self.ledger.mischief["frames delayed"] += 1
            frames.insert(0, self.dice.choice(self.recent))
        for text in frames:
            await self._transmit(text)

    async def _send(self, **fields):
        await self._transmit(json.dumps(fields))
