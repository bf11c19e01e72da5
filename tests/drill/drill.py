"""Tables play while the site's parts are broken; then the database is held against what people were told."""

import asyncio
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from tests.support.services import ScaledSite
from tests.support.site import SEEDED_DTZ, Backstage, Site
from tests.support.wall_clock import WallClock

from . import planted
from .bystanders import ACCOUNT, Bystanders
from .faults import EVERY_TABLE, FAULTS, Stage
from .players import DrillTable, Ledger, Player


@dataclass
class Drill:
    mode: str
    tables: int = 50
    faults: int = 200
    seed: int = 1
    think_seconds: float = 0.8
    turn_seconds: int = 15
    long_outages: bool = True
    fault_seconds: float = 6
    stuck_seconds: float = 10
    stall_seconds: float = 4
    kinds: tuple = ()
    plant: str = ""
    keep_logs_in: Path | None = None

    def run(self):
        """Returns the figures, and what went wrong."""
        dtz = [sys.executable, planted.__file__, self.plant] if self.plant else SEEDED_DTZ
        with tempfile.TemporaryDirectory(prefix="dtz-drill-") as folder:
            clock = WallClock(folder)
            settings = {"dtz": dtz, "DTZ_BOT_DELAY": str(self.think_seconds / 2), **clock.setting}
            scaled = self.mode == "scaled"
            site = ScaledSite(folder, workers=2, **settings) if scaled else Site(folder, **settings)
            with site, closing(Backstage(site.environment, "tests.drill.staging")) as wings:
                try:
                    return asyncio.run(self._run(site, wings, clock))
                finally:
                    for log in Path(folder).glob("*.log") if self.keep_logs_in else ():
                        shutil.copy(log, self.keep_logs_in)

    async def _run(self, site, wings, clock):
        # Each player that polls needs a thread, and the faults must never wait for one.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(3 * self.tables + 8))
        dice, ledger = random.Random(self.seed), Ledger()
        urls = site.urls if self.mode == "scaled" else [site.url]
        tables, players = self._lay_tables(site, urls, ledger, dice)
        wings.register(**ACCOUNT)
        stage = Stage(site, clock, tables, players, site.backstage.admin_session(), dice)
        bystanders = Bystanders(site, urls, random.Random(dice.random()))
        running = [asyncio.create_task(player.run()) for player in players]
        errands = asyncio.gather(*map(asyncio.to_thread, (bystanders.visit_on, bystanders.compete_on)))
        recoveries, stalls, begun = [], [], []
        try:
            await self._recovery(tables)
            for kind, is_long in tqdm(self._plan(dice), desc=f"{self.mode} faults", disable=None):
                begun.append((time.time() + clock.offset, kind))
                stalls += [(stall, kind) for stall in await self._inflict(stage, kind, is_long)]
                recoveries.append((await self._recovery(tables), kind))
        finally:
            bystanders.stop.set()
        ledger.rematches = False
        for player in players:
            player.think_seconds = min(0.06 if self.tables < 10 else 0.3, self.think_seconds)
        numbers = [table.number for table in tables]
        await self._last_matches(site, tables, players)
        await errands
        wings.call_off_all_but(numbers)
        await self._settlement(site)
        for task in running:
            if task.done():
                task.result()
            task.cancel()
        figures, wrong = self._audit(site, site.backstage.whole_log(numbers), ledger, recoveries, begun)
        return {**figures, **bystanders.done, **_stall_figures(stalls)}, {
            **wrong,
            f"untouched tables still for over {self.stall_seconds} s": [
                stall for stall in stalls if stall[0] > self.stall_seconds
            ],
            "claims that were untrue": wings.untrue(**bystanders.claims),
            "answers with status 500": ledger.server_errors + bystanders.server_errors,
        }

    def _lay_tables(self, site, urls, ledger, dice):
        tables, players = [], []
        for index in range(self.tables):
            names = ["甲", "乙", *["hard" if index == 1 else None] * (index % 2), *["丁"] * (index % 4 == 3)]
            number, sessions = site.backstage.start_match(
                names, mode="three_decks", max_deals=1 + (index % 4 == 3), turn_seconds=self.turn_seconds
            )
            tables.append(table := DrillTable(number, has_hard_bot="hard" in names))
            seats = [seat for seat, name in enumerate(names) if name not in (None, "hard")]
            for seat, session in zip(seats, sessions, strict=True):
                own_dice = random.Random(dice.random())
                players.append(Player(table, seat, session, urls, ledger, own_dice, self.think_seconds))
        return tables, players

    def _plan(self, dice):
        """Every kind comes once in each shuffled round. One fault in five is marked to be long."""
        kinds = list(self.kinds or FAULTS[self.mode])
        plan = [kind for _round in range(self.faults) for kind in dice.sample(kinds, len(kinds))]
        return [(kind, self.long_outages and at % 5 == 0) for at, kind in enumerate(plan[: self.faults])]

    async def _inflict(self, stage, kind, is_long):
        """Returns how long, at most, each table that the fault did not touch stood still during it."""
        stalls = []
        fault = ExitStack()
        try:
            touched = await asyncio.to_thread(fault.enter_context, FAULTS[self.mode][kind](stage))
            if touched is EVERY_TABLE:
                await asyncio.sleep(
                    self.turn_seconds + 1 if is_long else stage.dice.random() * self.fault_seconds
                )
            else:
                stalls = await self._stalls(stage.tables, touched)
        finally:
            await asyncio.to_thread(fault.close)
        return stalls

    async def _stalls(self, tables, touched):
        """The fault lasts until each untouched table has moved, or has stood for too long."""
        began, longest = time.monotonic(), dict.fromkeys(tables, 0)
        while True:
            await asyncio.sleep(0.05)
            now, untouched = time.monotonic(), set(tables) - touched()
            for table in tables:
                longest[table] = max(longest[table], now - max(began, table.moved_at))
            judged = all(table.moved_at > began or longest[table] > self.stall_seconds for table in untouched)
            if judged and now - began > self.fault_seconds:
                return [longest[table] for table in untouched]

    async def _recovery(self, tables):
        """Seconds until every table has moved again."""
        back_at = time.monotonic()
        while (
            any(table.moved_at < back_at for table in tables)
            and time.monotonic() - back_at < 3 * self.stuck_seconds
        ):
            await asyncio.sleep(0.05)
        return time.monotonic() - back_at

    async def _last_matches(self, site, tables, players):
        """Until all are over, or nothing moves. The database says when, because screens lag behind it."""
        while time.monotonic() - max(table.moved_at for table in tables) < 3 * self.stuck_seconds:
            # Asked first: a request that is still on its way may yet start a match.
            is_quiet = not any(player.unanswered for player in players)
            if is_quiet and await asyncio.to_thread(
                site.backstage.all_over, [table.number for table in tables]
            ):
                return
            await asyncio.sleep(0.5)

    async def _settlement(self, site):
        deadline = time.monotonic() + self.stuck_seconds
        while time.monotonic() < deadline:
            if await asyncio.to_thread(site.backstage.all_settled):
                return
            await asyncio.sleep(0.5)

    def _audit(self, site, log, ledger, recoveries, begun):
        by_people = {
            (*key, seat, cards) for key, (seat, cards, by, _at) in log["moves"].items() if by == "person"
        }
        wrong = {
            "acknowledged moves lost": list(ledger.acknowledged.keys() - by_people),
            "moves applied twice": [move for move, times in ledger.acknowledged.items() if times > 1]
            + list(by_people - ledger.sent),
            "states unlike their log": site.backstage.unsound_matches(),
            "matches unfinished or unsettled": [
                match for match, end in log["matches"].items() if end != ("finished", True)
            ]
            + ["a bystander's"] * (not site.backstage.all_settled()),
            "results counted other than once": []
            if log["seats_settled"] == log["seats_counted"]
            else [log["seats_counted"]],
            f"tables stuck over {self.stuck_seconds} s": [
                recovery for recovery in recoveries if recovery[0] > self.stuck_seconds
            ],
            "timeouts": sorted(
                _after(begun, at) for _seat, _cards, by, at in log["moves"].values() if by == "timeout"
            ),
        }
        figures = {
            "faults": dict(Counter(kind for _at, kind in begun)),
            **ledger.mischief,
            "matches": len(log["matches"]),
            "moves stored": len(log["moves"]),
            "moves acknowledged": len(ledger.acknowledged),
            "slowest recovery": "{:.1f} s, after {}".format(*max(recoveries)),
        }
        return figures, wrong


def _stall_figures(stalls):
    longest = "{:.1f} s, during {}".format(*max(stalls)) if stalls else "none watched"
    return {"untouched tables watched": len(stalls), "their longest stall": longest}


def _after(begun, moment):
    """The faults that led up to it."""
    earlier = [
        f"{kind} {moment.timestamp() - at:.0f} s before" for at, kind in begun if at < moment.timestamp()
    ]
    return ", ".join(earlier[-3:])
