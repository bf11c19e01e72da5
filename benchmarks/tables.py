"""Live tables: dtz against the floor and the peer."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial

from . import load, servers
from .players import DtzTable
from .report import print_row, print_table
from .scripts import Script, prepare
from .servers import Server

Start = Callable[[list[Script]], AbstractContextManager[Server]]

PACE_SECONDS = 2
_WARM_UP_SECONDS = 4
_PACED_SECONDS = 16
# The other servers have no previews or chat, so where they are compared only moves are made.
_SERVERS: dict[str, Start] = {
    "dtz": partial(servers.dtz, kind=DtzTable),
    "The floor": servers.floor,
    "boardgame.io, with storage": servers.peer,
}

_script = cache(prepare)


def scripts(tables: int, moves: int = 30) -> list[Script]:
    return [_script(seed, moves) for seed in range(tables)]


def _measure(start: Start, prepared: list[Script]) -> tuple[load.Figures, float]:
    """The figures, and the KB that each table has added to the server."""

    async def run(server: Server) -> tuple[load.Figures, float]:
        empty = server.memory_kb()
        await load.connect(server.tables)
        await load.play(server, _WARM_UP_SECONDS, PACE_SECONDS)
        figures = await load.play(server, _PACED_SECONDS, PACE_SECONDS)
        memory = (server.memory_kb() - empty) / len(prepared)
        for table in server.tables:
            table.close()
        return figures, memory

    with start(prepared) as server:
        return asyncio.run(run(server))


def _paced(title: str, runs: list[tuple[str, Start, int]]) -> None:
    print_table(title, ["Server", "Tables", *load.HEADING, load.MEMORY], [])
    for name, start, count in runs:
        try:
            figures, memory = _measure(start, scripts(count))
        except TimeoutError:
            print_row([name, count, "Fell a minute behind"])
        else:
            print_row([name, count, *figures.cells(), f"{memory:.0f}"])


def paced() -> None:
    runs = [(name, start, 100) for name, start in _SERVERS.items()]
    runs += [("dtz, two web processes", partial(servers.dtz_scaled, kind=DtzTable), 100)]
    runs += [(name, start, 500) for name, start in _SERVERS.items()]
    _paced("A move every 2 s at each table, and nothing else", runs)


def people() -> None:
    runs: list[tuple[str, Start, int]] = [("dtz", servers.dtz, count) for count in (100, 300, 500)]
    _paced("With previews and chat", [*runs, ("dtz, two web processes", servers.dtz_scaled, 100)])
