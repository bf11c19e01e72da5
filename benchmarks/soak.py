"""Whether memory stays flat while a full server plays on."""

import asyncio
from collections.abc import AsyncIterator

from . import load, servers
from .report import print_row, print_table
from .servers import Server
from .tables import PACE_SECONDS, scripts

_TABLES, _MINUTES, _STEP_MINUTES = 500, 20, 2


async def _rows(server: Server) -> AsyncIterator[list[object]]:
    empty = server.memory_kb()
    await load.connect(server.tables)
    for minute in range(_STEP_MINUTES, _MINUTES + 1, _STEP_MINUTES):
        figures = await load.play(server, _STEP_MINUTES * 60, PACE_SECONDS)
        yield [minute, *figures.cells(), f"{(server.memory_kb() - empty) / _TABLES:.0f}"]


def run() -> None:
    async def report(server: Server) -> None:
        print_table(f"{_TABLES} tables for {_MINUTES} minutes", ["Minute", *load.HEADING, load.MEMORY], [])
        async for row in _rows(server):
            print_row(row)

    with servers.dtz(scripts(_TABLES, _MINUTES * 60 // PACE_SECONDS + 10)) as server:
        asyncio.run(report(server))
