"""Playing a server's tables for a while, and what that cost."""

import asyncio
import gc
import random
import time
from collections.abc import Sequence
from typing import NamedTuple

from .players import PeopleTable, Table
from .report import percentile
from .servers import Server
from .wire import Wire

_CONNECTING_AT_ONCE = 25
_PATIENCE_SECONDS = 60


class Figures(NamedTuple):
    moves_a_second: float
    cpu_ms: float
    p50_ms: float
    p99_ms: float
    bytes_a_seat: float

    def cells(self) -> list[str]:
        return [
            f"{self.moves_a_second:.0f}",
            f"{self.cpu_ms:.2f}",
            f"{self.p50_ms:.1f}",
            f"{self.p99_ms:.1f}",
            f"{self.bytes_a_seat:.0f}",
        ]


HEADING = ["Moves a second", "CPU a move, ms", "p50, ms", "p99, ms", "Bytes a move, a seat"]
MEMORY = "Memory a table, KB"


async def connect(tables: Sequence[Table]) -> None:
    for start in range(0, len(tables), _CONNECTING_AT_ONCE):
        batch = tables[start : start + _CONNECTING_AT_ONCE]
        await asyncio.wait_for(asyncio.gather(*(table.connect() for table in batch)), _PATIENCE_SECONDS)
    # The players' own collections would count as the server's delay.
    gc.freeze()


async def play(server: Server, seconds: float, pace: float) -> Figures:
    """Each table moves once every `pace` seconds."""
    latencies: list[float] = []
    started, cpu, received = time.monotonic(), server.cpu_seconds(), Wire.bytes_received

    async def play_table(table: Table) -> None:
        due = started + random.random() * pace
        while table.has_moves and max(due, time.monotonic()) < started + seconds:
            if isinstance(table, PeopleTable):
                await asyncio.sleep(due - pace / 2 - time.monotonic())
                table.think()
            await asyncio.sleep(due - time.monotonic())
            # Counted from when the move was due, so that a server that falls behind can't hide it.
            behind = max(0, time.monotonic() - due)
            latencies.append(behind + await table.move())
            due += pace

    await asyncio.wait_for(asyncio.gather(*map(play_table, server.tables)), seconds + _PATIENCE_SECONDS)
    moves = len(latencies)
    return Figures(
        moves / (time.monotonic() - started),
        (server.cpu_seconds() - cpu) / moves * 1000,
        percentile(latencies, 0.5) * 1000,
        percentile(latencies, 0.99) * 1000,
        (Wire.bytes_received - received) / moves / 4,
    )
