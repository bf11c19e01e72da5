"""A full server with something else going on."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from . import load, pages, servers
from .players import Onlooker, Table
from .report import percentile, print_table
from .servers import Server
from .tables import PACE_SECONDS, scripts

_TABLES, _SECONDS = 500, 30

Trial = Callable[[Server], Awaitable[tuple[load.Figures, str]]]


async def _onlookers(server: Server, rooms: list[tuple[str, list[str]]]) -> list[Onlooker]:
    onlookers = [Onlooker() for _room in rooms]
    for onlooker, (number, sessions) in zip(onlookers, rooms, strict=True):
        await onlooker.open(*servers.address(server.site.port, number, sessions[0]))
    return onlookers


async def _play(server: Server, pace: float = PACE_SECONDS) -> load.Figures:
    return await load.play(server, _SECONDS, pace)


async def _staged(server: Server, name: str, *arguments: object) -> Any:
    """Off the loop, so that the players go on answering heartbeats."""
    return await asyncio.to_thread(getattr(server.site.backstage, name), *arguments)


async def _beside_bots(server: Server) -> tuple[load.Figures, str]:
    await _staged(server, "request_reviews", 20)
    await _onlookers(server, await _staged(server, "hard_bot_tables", 20))
    before = await _staged(server, "thinking_done")
    figures = await _play(server)
    after = await _staged(server, "thinking_done")
    return figures, f"{after[0] - before[0]} moves by `hard` bots, {after[1] - before[1]} decisions reviewed"


def _timing_out(pace: float) -> Trial:
    async def trial(server: Server) -> tuple[load.Figures, str]:
        onlookers = await _onlookers(server, await _staged(server, "idle_tables", 50))
        figures = await _play(server, pace)
        late = [seconds * 1000 for onlooker in onlookers for seconds in onlooker.lateness]
        return (
            figures,
            f"{len(late)} timeouts seen {percentile(late, 0.5):.0f} ms late, at worst {max(late):.0f}",
        )

    return trial


async def _beside_lobby(server: Server) -> tuple[load.Figures, str]:
    sessions = await _staged(server, "lobby_watchers", 500)
    answers: list[tuple[int, float]] = []
    watching = [
        asyncio.create_task(pages.watch_lobby(server.site.port, f"sessionid={session}", answers))
        for session in sessions
    ]
    figures = await _play(server)
    for task in watching:
        task.cancel()
    served = [seconds * 1000 for status, seconds in answers if status == 200]
    return figures, f"{len(served):,} of {len(answers):,} lists served, p99 {percentile(served, 0.99):.0f} ms"


async def _after_restart(server: Server) -> tuple[load.Figures, str]:
    await asyncio.to_thread(server.site.kill)
    await asyncio.to_thread(server.site.start)
    started = time.monotonic()

    async def seconds_until_back(table: Table) -> float:
        table.expect_everyone()
        await asyncio.gather(*(pages.reconnect(table, seat) for seat in range(4)))
        await table.arrival()
        return time.monotonic() - started

    waits = await asyncio.wait_for(asyncio.gather(*map(seconds_until_back, server.tables)), 120)
    remark = f"Half the tables whole in {percentile(waits, 0.5):.1f} s, all in {max(waits):.1f}"
    return await _play(server), remark


TRIALS: dict[str, Trial] = {
    "20 tables of `hard` bots, and reviews": _beside_bots,
    "50 tables that time out": _timing_out(PACE_SECONDS),
    "The same, with the 500 as fast as they go": _timing_out(0),
    "A lobby of 1,000 rooms, with 500 watching": _beside_lobby,
    "A restart, then all 2,000 pages at once": _after_restart,
}


def _measure(trial: Trial) -> list[str]:
    async def run(server: Server) -> list[str]:
        await load.connect(server.tables)
        await load.play(server, 2 * PACE_SECONDS, PACE_SECONDS)
        figures, remark = await trial(server)
        return [f"{figures.moves_a_second:.0f}", f"{figures.p50_ms:.1f}", f"{figures.p99_ms:.1f}", remark]

    with servers.dtz(scripts(_TABLES, 100), public_rooms=1000 if trial is _beside_lobby else 0) as server:
        return asyncio.run(run(server))


def _row(name: str) -> list[str]:
    try:
        return [name, *_measure(TRIALS[name])]
    except TimeoutError:
        return [name, "Fell a minute behind"]


def run() -> None:
    heading = ["With", "Moves a second", "p50, ms", "p99, ms", "Meanwhile"]
    print_table(f"{_TABLES} tables under strain", heading, map(_row, TRIALS))
