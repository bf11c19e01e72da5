"""Tables play while the site's parts are killed; then the database is held against the players' ledger."""

import asyncio
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass

from tqdm import tqdm

from tests.support.services import ScaledSite
from tests.support.site import SEEDED_DTZ, Site

from . import planted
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
    stuck_seconds: float = 10
    plant: str = ""

    def run(self):
        """Returns the figures, and what went wrong."""
        dtz = [sys.executable, planted.__file__, self.plant] if self.plant else SEEDED_DTZ
        settings = {"dtz": dtz, "DTZ_BOT_DELAY": str(self.think_seconds / 2)}
        with tempfile.TemporaryDirectory(prefix="dtz-drill-") as folder:
            scaled = self.mode == "scaled"
            site = ScaledSite(folder, workers=2, **settings) if scaled else Site(folder, **settings)
            with site:
                return asyncio.run(self._run(site))

    async def _run(self, site):
        dice, ledger, tables, players = random.Random(self.seed), Ledger(), [], []
        urls = site.urls if self.mode == "scaled" else [site.url]
        for index in range(self.tables):
            names = ["甲", "乙", *[None] * (index % 2), *["丁"] * (index % 4 == 3)]
            number, sessions = site.backstage.start_match(
                names, mode="three_decks", max_deals=1 + index % 2, turn_seconds=self.turn_seconds
            )
            tables.append(table := DrillTable(number))
            for seat, session in zip(
                [seat for seat, name in enumerate(names) if name], sessions, strict=True
            ):
                own_dice = random.Random(dice.random())
                players.append(Player(table, seat, session, urls, ledger, own_dice, self.think_seconds))
        running = [asyncio.create_task(player.run()) for player in players]
        recoveries, begun = [], []
        await self._recovery(tables)
        for kind, is_long in tqdm(self._plan(dice), desc=f"{self.mode} faults", disable=None):
            begun.append((time.time(), kind))
            await self._inflict(site, kind, is_long, players, dice)
            recoveries.append((await self._recovery(tables), kind))
        ledger.rematches = False
        for player in players:
            player.think_seconds = min(0.06 if self.tables < 10 else 0.3, self.think_seconds)
        await self._last_matches(site, tables, players)
        await self._settlement(site)
        for task in running:
            if task.done():
                task.result()
            task.cancel()
        return self._audit(site, ledger, recoveries, begun)

    def _plan(self, dice):
        """Every kind comes once in each shuffled round. One outage in ten outlasts a turn's clock."""
        kinds = (
            ["process", "connections"]
            if self.mode == "embedded"
            else ["web", "all webs", "worker", "all workers", "redis", "postgres", "connections"]
        )
        plan = [kind for _round in range(self.faults) for kind in dice.sample(kinds, len(kinds))][
            : self.faults
        ]
        outages = [at for at, kind in enumerate(plan) if kind != "connections"]
        return [(kind, self.long_outages and at in outages[::10]) for at, kind in enumerate(plan)]

    async def _inflict(self, site, kind, is_long, players, dice):
        if kind == "connections":
            for player in dice.sample(players, len(players) // 2):
                player.drop()
            return
        victims = (
            [site]
            if kind == "process"
            else {
                "web": [dice.choice(site.webs)],
                "all webs": site.webs,
                "worker": [dice.choice(site.workers)],
                "all workers": site.workers,
                "redis": [site.redis],
                "postgres": [site.postgres],
            }[kind]
        )
        await asyncio.gather(*(asyncio.to_thread(victim.kill) for victim in victims))
        await asyncio.sleep(self.turn_seconds + 1 if is_long else dice.random())
        await asyncio.gather(*(asyncio.to_thread(victim.start) for victim in victims))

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
            if is_quiet and await asyncio.to_thread(site.backstage.all_over):
                return
            await asyncio.sleep(0.5)

    async def _settlement(self, site):
        deadline = time.monotonic() + self.stuck_seconds
        while time.monotonic() < deadline:
            if await asyncio.to_thread(site.backstage.all_settled):
                return
            await asyncio.sleep(0.5)

    def _audit(self, site, ledger, recoveries, begun):
        log = site.backstage.whole_log()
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
            ],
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


def _after(begun, moment):
    """The faults that led up to it."""
    earlier = [
        f"{kind} {moment.timestamp() - at:.0f} s before" for at, kind in begun if at < moment.timestamp()
    ]
    return ", ".join(earlier[-3:])
