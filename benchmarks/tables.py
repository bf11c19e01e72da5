"""Live tables: dtz against the floor and the peer."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial
from statistics import median

from . import load, servers
from .report import print_row, print_table
from .scripts import Script, prepare
from .servers import Server

Start = Callable[[list[Script]], AbstractContextManager[Server]]

PACE_SECONDS = 2
_WARM_UP_SECONDS = 4
_ROUNDS = 3
_FLOOR = "The floor"
_SERVERS: dict[str, Start] = {
    "dtz": servers.dtz,
    _FLOOR: servers.floor,
    "boardgame.io, in memory": partial(servers.peer, stores=False),
    "boardgame.io, with storage": partial(servers.peer, stores=True),
}

_script = cache(prepare)


def scripts(tables: int, moves: int = 30) -> list[Script]:
    return [_script(seed, moves) for seed in range(tables)]


def _measure(start: Start, prepared: list[Script], seconds: float, pace: float) -> tuple[load.Figures, float]:
    """The figures, and the KB that each table has added to the server."""

    async def run(server: Server) -> tuple[load.Figures, float]:
        empty = server.memory_kb()
        await load.connect(server.tables)
        await load.play(server, _WARM_UP_SECONDS, pace)
        figures = await load.play(server, seconds, pace)
        memory = (server.memory_kb() - empty) / len(prepared)
        for table in server.tables:
            table.close()
        return figures, memory

    with start(prepared) as server:
        return asyncio.run(run(server))


def saturated() -> None:
    """The servers take turns, so that a slow spell of the machine falls on all of them."""
    prepared = scripts(100, 500)
    rounds = [
        {name: _measure(start, prepared, 10, 0)[0] for name, start in _SERVERS.items()}
        for _round in range(_ROUNDS)
    ]
    rows = []
    for name in _SERVERS:
        medians = load.Figures(*map(median, zip(*(each[name] for each in rounds), strict=True)))
        ratios = [each[name].cpu_ms / each[_FLOOR].cpu_ms for each in rounds]
        rows.append([name, *medians.cells(), ", ".join(f"{ratio:.1f}" for ratio in ratios)])
    print_table("100 tables, as fast as they go", ["Server", *load.HEADING, "CPU against the floor"], rows)


def paced() -> None:
    runs = [(name, start, 500) for name, start in _SERVERS.items()]
    runs += [
        ("dtz", servers.dtz, 100),
        ("dtz", servers.dtz, 1000),
        ("dtz, two web processes", servers.dtz_scaled, 100),
        ("dtz, two web processes", servers.dtz_scaled, 300),
    ]
    print_table("A move every 2 s at each table", ["Server", "Tables", *load.HEADING, load.MEMORY], [])
    for name, start, count in runs:
        try:
            figures, memory = _measure(start, scripts(count), 20, PACE_SECONDS)
        except TimeoutError:
            print_row([name, count, "Fell a minute behind"])
        else:
            print_row([name, count, *figures.cells(), f"{memory:.0f}"])
