"""Four sockets that play a script, in the language of each server."""

import asyncio
import json
import random
import re
import time
from functools import partial

from .scripts import Script, Step
from .wire import Wire

_VERSION = re.compile(r'"version":"(\d+):(\d+)"')
_ANSWER_BEAT_SECONDS = 5


class Table:
    """A move has arrived when all four seats have been sent a frame that shows it."""

    def __init__(self, script: Script, addresses: list[tuple[int, str, str]]) -> None:
        self.script, self.addresses = script, addresses
        self.wires: dict[int, Wire] = {}
        self.made = 0
        self._awaited: set[int] = set()
        self._arrived = asyncio.Event()

    async def connect(self) -> None:
        """Returns when every seat has the table."""
        self.expect_everyone()
        await asyncio.gather(*(self._open(seat) for seat in range(len(self.addresses))))
        await self.arrival()

    async def arrival(self) -> None:
        await self._arrived.wait()

    async def _open(self, seat: int) -> None:
        while True:
            try:
                self.wires[seat] = await Wire.open(*self.addresses[seat], partial(self.hear, seat))
                return
            except OSError:
                await asyncio.sleep(1)

    def expect_everyone(self) -> None:
        self._awaited = set(range(len(self.addresses)))
        self._arrived.clear()

    def reached(self, seat: int) -> None:
        self._awaited.discard(seat)
        if not self._awaited:
            self._arrived.set()

    @property
    def has_moves(self) -> bool:
        return self.made < len(self.script.steps) - 1

    async def move(self) -> float:
        """Returns the seconds until it had arrived."""
        step = self.script.steps[self.made]
        self.expect_everyone()
        started = time.perf_counter()
        self.send_move(step)
        self.made += 1
        await self._arrived.wait()
        seconds = time.perf_counter() - started
        if step.ends_deal:
            await self.next_deal()
        return seconds

    def close(self) -> None:
        for wire in self.wires.values():
            wire.transport.abort()

    def send_move(self, step: Step) -> None:
        raise NotImplementedError

    def hear(self, seat: int, text: str) -> None:
        raise NotImplementedError

    async def next_deal(self) -> None:
        """Only dtz waits between deals."""


class DtzTable(Table):
    """It answers heartbeats as the page does."""

    match = ""
    _between_deals = False

    def __init__(self, script: Script, addresses: list[tuple[int, str, str]]) -> None:
        super().__init__(script, addresses)
        self._sent_at = [0.0] * 4

    def _send(self, seat: int, action: str, cards: str = "") -> None:
        self._sent_at[seat] = time.monotonic()
        fields = f'"id":1,"action":"{action}","cards":"{cards}","version":"{self.match}:{self.made}"'
        self.wires[seat].send("{" + fields + "}")

    def send_move(self, step: Step) -> None:
        self._send(step.seat, "play" if step.cards else "pass", step.cards)

    async def next_deal(self) -> None:
        self.expect_everyone()
        self._between_deals = True
        for seat in self.wires:
            self._send(seat, "continue")
        await self._arrived.wait()
        self._between_deals = False

    def hear(self, seat: int, text: str) -> None:
        header = text[: text.index("-->")]
        if self._between_deals:
            if '"deal":' in header:
                self.reached(seat)
        elif (found := _VERSION.search(header)) and int(found[2]) >= self.made:
            self.match = found[1]
            self.reached(seat)
        if time.monotonic() - self._sent_at[seat] > _ANSWER_BEAT_SECONDS and seat in self.wires:
            self._sent_at[seat] = time.monotonic()
            self.wires[seat].send('{"action":"beat"}')


class PeopleTable(DtzTable):
    """Half of the turns take the hint, and one in twenty chats.

    As the page does, it asks only about a play of several ranks that was raised by hand, twice.
    """

    def think(self) -> None:
        step = self.script.steps[self.made]
        cards = step.cards.split()
        if random.random() >= 0.5 and len({card[:-1] for card in cards}) > 1:
            for chosen in (cards[:-1], cards):
                self._send(step.seat, "preview", " ".join(chosen))
        if random.random() < 0.05:
            self.wires[random.randrange(4)].send('{"action":"say","text":"hello"}')


class FloorTable(Table):
    def send_move(self, step: Step) -> None:
        self.wires[step.seat].send(json.dumps({"cards": step.cards}))

    def hear(self, seat: int, text: str) -> None:
        self.reached(seat)


class PeerTable(Table):
    """Speaks Socket.IO, as boardgame.io's own client does."""

    match = ""

    def _emit(self, seat: int, *event: object) -> None:
        self.wires[seat].send("42/dtz," + json.dumps(event))

    def send_move(self, step: Step) -> None:
        following = self.script.steps[self.made + 1].seat
        payload = {
            "type": "play",
            "args": [step.cards.split(), str(following), step.ends_deal],
            "playerID": str(step.seat),
        }
        self._emit(
            step.seat,
            "update",
            {"type": "MAKE_MOVE", "payload": payload},
            self.made,
            self.match,
            str(step.seat),
        )

    def hear(self, seat: int, text: str) -> None:
        if text.startswith(('42/dtz,["update"', '42/dtz,["sync"')):
            self.reached(seat)
        elif text.startswith("0"):
            self.wires[seat].send("40/dtz,")
        elif text.startswith("40"):
            self._emit(seat, "sync", self.match, str(seat), None, 4)
        elif text == "2":
            self.wires[seat].send("3")
