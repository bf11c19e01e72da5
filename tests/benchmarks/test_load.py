"""That the load generator still speaks the site's protocol. Nothing here is timed."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import load, scripts, servers

pytestmark = [pytest.mark.slow, pytest.mark.tooling]


async def play_out(tables):
    async def play(table):
        while table.has_moves:
            await table.move()
        table.close()

    await load.connect(tables)
    await asyncio.wait_for(asyncio.gather(*map(play, tables)), 120)


def test_the_prepared_moves_are_all_stored_across_deals():
    prepared = [scripts.prepare(seed, 200) for seed in range(5)]
    with servers.dtz(prepared) as server, ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, play_out(server.tables)).result()
        stored = server.site.backstage.moves_stored()
    assert all(len(script.deals) > 1 for script in prepared)
    assert stored == sum(len(script.steps) - 1 for script in prepared)
