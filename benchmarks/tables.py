"""Live tables: dtz against the floor and the peer."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial

from . import load, servers
from .report import print_table
from .scripts import Script, prepare
from .servers import Server

Start = Callable[[list[Script]], AbstractContextManager[Server]]

PACE_SECONDS = 2
_WARM_UP_SECONDS = 4
_SERVERS: dict[str, Start] = {
    "dtz": servers.dtz,
    "The floor": servers.floor,
    "boardgame.io, in memory": partial(servers.peer, stores=False),
    "boardgame.io, with storage": partial(servers.peer, stores=True),
}

_script = cache(prepare)


def scripts(tables: int, moves: int = 30) -> list[Script]:
    return [_script(seed, moves) for seed in range(tables)]


def _measure(start: Start, prepared: list[Script], seconds: float, pace: float) -> list[str]:
    async def run(server: Server) -> list[str]:
        empty = server.memory_kb()
        await load.connect(server.tables)
        await load.play(server, _WARM_UP_SECONDS, pace)
        figures = await load.play(server, seconds, pace)
        memory = (server.memory_kb() - empty) / len(prepared)
        for table in server.tables:
            table.close()
        return [*figures.cells(), f"{memory:.0f}"]

    with start(prepared) as server:
        return asyncio.run(run(server))


def saturated() -> None:
    rows = ([name, *_measure(start, scripts(100, 400), 10, 0)[:-1]] for name, start in _SERVERS.items())
    print_table("100 tables, as fast as they go", ["Server", *load.HEADING], rows)


def paced() -> None:
    runs = [(name, start, 500) for name, start in _SERVERS.items()]
    runs += [
        ("dtz", servers.dtz, 100),
        ("dtz", servers.dtz, 1000),
        ("dtz, two web processes", servers.dtz_scaled, 100),
    ]
    rows = ([name, count, *_measure(start, scripts(count), 20, PACE_SECONDS)] for name, start, count in runs)
    print_table(
        "A move every 2 s at each table", ["Server", "Tables", *load.HEADING, "Memory a table, KB"], rows
    )
