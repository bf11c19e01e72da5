"""What programs that wait on the API cost the people at other tables."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, closing, suppress
from pathlib import Path
from statistics import median

import httpx
import psycopg

from tests.support.site import Backstage

from . import load, servers
from .report import print_table
from .scripts import Script
from .servers import Server
from .tables import PACE_SECONDS, scripts

_BOTS, _TABLES, _ROUNDS, _SECONDS = 100, 50, 3, 30
_ARRIVAL_SECONDS = 5

Program = tuple[str, str]
"""Its token, and the address at which it waits."""


def _programs(server: Server) -> list[Program]:
    """Half wait for an invitation, and half at a table where nobody moves."""
    with closing(Backstage(server.site.environment)) as backstage:
        programs = [(backstage.bot_token(f"idle{at}"), "invitations") for at in range(_BOTS // 2)]
        for at in range(_BOTS // 4):
            number, secrets = backstage.bots_at_a_table(f"east{at}", f"west{at}", turn_seconds=0)
            programs += [(secret, f"rooms/{number}") for secret in secrets]
    return programs


@asynccontextmanager
async def _waiting(url: str, programs: list[Program]) -> AsyncIterator[None]:
    """They wait as long at a time as `dtz bot` does."""

    async def keep_waiting(at: int, secret: str, path: str) -> None:
        await asyncio.sleep(_ARRIVAL_SECONDS * at / _BOTS)
        query = {"wait": 25 if path == "invitations" else 10}
        while True:
            answer = await client.get(path, params=query, headers={"Authorization": f"Bearer {secret}"})
            if "revision" in (room := answer.raise_for_status().json()):
                query["after"] = room["revision"]

    unlimited = httpx.Limits(max_connections=None)
    client = httpx.AsyncClient(base_url=f"{url}/api/v1/", timeout=60, limits=unlimited)
    async with client, asyncio.TaskGroup() as group:
        tasks = [group.create_task(keep_waiting(at, *program)) for at, program in enumerate(programs)]
        await asyncio.sleep(_ARRIVAL_SECONDS + 1)
        yield
        for task in tasks:
            task.cancel()


def _connections(server: Server) -> int:
    if postgres := getattr(server.site, "postgres", None):
        with psycopg.connect(postgres.url) as connection:
            others = "backend_type = 'client backend' AND pid <> pg_backend_pid()"
            return len(connection.execute(f"SELECT 1 FROM pg_stat_activity WHERE {others}").fetchall())
    count = 0
    for descriptor in Path(f"/proc/{server.site.running.pid}/fd").iterdir():
        with suppress(OSError):
            count += os.readlink(descriptor).endswith("-wal")
    return count


async def _compare(name: str, server: Server, url: str) -> list[list[object]]:
    programs = _programs(server)
    await load.connect(server.tables)
    await load.play(server, 4, PACE_SECONDS)
    runs: dict[int, list[tuple[load.Figures, int]]] = {0: [], _BOTS: []}
    for _round in range(_ROUNDS):
        for count, results in runs.items():
            async with _waiting(url, programs[:count]):
                results.append((await load.play(server, _SECONDS, PACE_SECONDS), _connections(server)))
    for table in server.tables:
        table.close()
    return [
        [
            name,
            count,
            f"{median(figures.p50_ms for figures, _held in results):.1f}",
            ", ".join(f"{figures.p99_ms:.0f}" for figures, _held in results),
            ", ".join(str(held) for _figures, held in results),
        ]
        for count, results in runs.items()
    ]


def run() -> None:
    prepared, rows = scripts(_TABLES, _ROUNDS * _SECONDS + 10), []
    starts: dict[str, Callable[[list[Script]], AbstractContextManager[Server]]] = {
        "SQLite": servers.dtz,
        "PostgreSQL": servers.dtz_scaled,
    }
    for name, start in starts.items():
        with start(prepared) as server:
            url = server.site.url if name == "SQLite" else server.site.urls[0]
            rows += asyncio.run(_compare(name, server, url))
    heading = ["Database", "Waiting bots", "p50, ms", "p99 of each round, ms", "Connections in each round"]
    print_table(f"{_TABLES} tables of people", heading, rows)
