"""Rooms keep arriving, until three have asked to start for each that the process has taken on."""

import asyncio
import json
import random
import time
from functools import partial
from typing import Any

from . import servers
from .report import percentile, print_table
from .tables import PACE_SECONDS
from .wire import Wire

_MOST_ROOMS, _ROOMS_A_SECOND, _TIMES_CAPACITY = 1500, 10, 3
_RETRY_SECONDS, _FULL_SECONDS, _ANSWER_BEAT_SECONDS = 10, 30, 5


class _Room:
    """Four pages. Their cards are the server's own shuffle, so they play the hint."""

    def __init__(self) -> None:
        self.has_asked = self.has_started = False
        self._wires: dict[int, Wire] = {}
        self._states: list[dict[str, Any]] = [{} for _seat in range(4)]
        self._sent_at = [0.0] * 4
        self._reply: dict[str, Any] | None = None
        self._heard = asyncio.Event()

    async def run(self, addresses: list[tuple[int, str, str]], latencies: list[float]) -> None:
        """A room that is declined stays connected, and asks again."""
        for seat, address in enumerate(addresses):
            self._wires[seat] = await Wire.open(*address, partial(self._hear, seat))
        while "done" not in await self._ask(0, action="start"):
            self.has_asked = True
            await asyncio.sleep(_RETRY_SECONDS)
        self.has_asked = self.has_started = True
        due = time.monotonic() + random.random() * PACE_SECONDS
        while True:
            due += PACE_SECONDS
            await asyncio.sleep(due - PACE_SECONDS / 2 - time.monotonic())
            while self._states[0]["turn"] and not any(state["mine"] for state in self._states):
                await self._next_frame()
            if self._states[0]["turn"] is None:
                for seat, state in enumerate(self._states):
                    await self._ask(seat, action="continue", version=state["version"])
                continue
            seat = next(seat for seat, state in enumerate(self._states) if state["mine"])
            turn, hints = self._states[seat]["version"], self._states[seat]["hint"]["hints"]
            move = {"action": "play", "cards": hints[0]} if hints else {"action": "pass"}
            await asyncio.sleep(due - time.monotonic())
            if "done" not in (reply := await self._ask(seat, version=turn, **move)):
                raise RuntimeError(reply)
            while any(state["version"] == turn for state in self._states):
                await self._next_frame()
            latencies.append(time.monotonic() - due)

    async def _ask(self, seat: int, **request: str) -> dict[str, Any]:
        self._reply = None
        self._send(seat, json.dumps(request))
        while self._reply is None:
            await self._next_frame()
        return self._reply

    async def _next_frame(self) -> None:
        self._heard.clear()
        await self._heard.wait()

    def _send(self, seat: int, text: str) -> None:
        self._sent_at[seat] = time.monotonic()
        self._wires[seat].send(text)

    def _hear(self, seat: int, text: str) -> None:
        header = json.loads(text[4 : text.index("-->")])
        self._states[seat].update(header.get("state", {}))
        self._reply = header.get("reply", self._reply)
        self._heard.set()
        if time.monotonic() - self._sent_at[seat] > _ANSWER_BEAT_SECONDS and seat in self._wires:
            self._send(seat, '{"action":"beat"}')


async def _crowd(port: int, waiting: list[tuple[str, list[str]]]) -> list[list[object]]:
    rooms: list[_Room] = []
    latencies: list[float] = []
    rows, tasks = [], []

    def counts() -> tuple[int, int]:
        return sum(room.has_asked for room in rooms), sum(room.has_started for room in rooms)

    def is_crowded() -> bool:
        asked, playing = counts()
        return 0 < _TIMES_CAPACITY * playing <= asked

    def note(phase: str) -> None:
        times = [f"{1000 * percentile(latencies, share):.0f}" for share in (0.5, 0.99)]
        rows.append([phase, *counts(), len(latencies), *times])
        latencies.clear()

    async with asyncio.TaskGroup() as group:
        for number, sessions in waiting:
            if is_crowded():
                # Arrivals cost CPU too, so some of those who were declined get in at their next try.
                await asyncio.sleep(_RETRY_SECONDS)
                if is_crowded():
                    break
            rooms.append(room := _Room())
            addresses = [servers.address(port, number, session) for session in sessions]
            tasks.append(group.create_task(room.run(addresses, latencies)))
            await asyncio.sleep(1 / _ROOMS_A_SECOND)
        note("While they arrive")
        await asyncio.sleep(_FULL_SECONDS)
        note(f"The next {_FULL_SECONDS} s")
        for task in tasks:
            task.cancel()
    return rows


def run() -> None:
    with servers.unstarted_site() as site:
        waiting = site.backstage.ready_rooms(_MOST_ROOMS)
        with site:
            rows = asyncio.run(_crowd(site.port, waiting))
    print_table("Past capacity", ["When", "Asked", "Playing", "Moves", "p50, ms", "p99, ms"], rows)
