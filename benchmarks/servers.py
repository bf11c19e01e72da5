"""Each server under test, started afresh with its tables laid."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from tests.support.ports import free_port
from tests.support.services import ScaledSite
from tests.support.site import Backstage, Process, Site, run_dtz, site_environment
from tests.support.sockets import fetch

from .players import DtzTable, FloorTable, PeerTable, PeopleTable, Table
from .scripts import Script

_HERE = Path(__file__).parent
_STAGING = "benchmarks.staging"


class Server(NamedTuple):
    tables: Sequence[Table]
    processes: list[Process]
    site: Any = None

    def cpu_seconds(self) -> float:
        """Of the processes and their children, PostgreSQL's backends among them."""
        return sum(int(fields[11]) + int(fields[12]) for fields in self._statuses()) / os.sysconf(
            "SC_CLK_TCK"
        )

    def memory_kb(self) -> float:
        return sum(int(fields[21]) for fields in self._statuses()) * os.sysconf("SC_PAGE_SIZE") / 1024

    def _statuses(self) -> Iterator[list[str]]:
        ours = {str(process.running.pid) for process in self.processes if process.running}
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                fields = path.read_text().rsplit(")", 1)[1].split()
                if path.parent.name in ours or fields[1] in ours:
                    yield fields


def address(port: int, number: str, session: str) -> tuple[int, str, str]:
    return port, f"/r/{number}/socket/?language=zh-hans", f"sessionid={session}"


def _lay_tables(
    backstage: Backstage, ports: list[int], scripts: list[Script], kind: type[DtzTable]
) -> list[DtzTable]:
    """With several ports, each table's seats are spread over them."""
    rooms = backstage.scripted_matches([script.deals for script in scripts])
    return [
        kind(script, [address(port, number, session) for port, session in zip(cycle(ports), sessions)])
        for script, (number, sessions) in zip(scripts, rooms, strict=True)
    ]


@contextmanager
def unstarted_site() -> Iterator[Any]:
    """Rooms are laid before it starts, since that holds SQLite's lock for longer than it would wait."""
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, DTZ_BOT_DELAY="1")
        site.backstage = Backstage(site.environment, _STAGING)
        run_dtz(site.environment, "migrate").check_returncode()
        yield site
        if "Traceback" in site.output():
            raise RuntimeError(site.output())


@contextmanager
def dtz(scripts: list[Script], kind: type[DtzTable] = PeopleTable) -> Iterator[Server]:
    with unstarted_site() as site:
        tables = _lay_tables(site.backstage, [site.port], scripts, kind)
        with site:
            yield Server(tables, [site], site)
            if site.backstage.moves_stored() != sum(table.made for table in tables):
                raise RuntimeError("the database does not hold the moves that were counted")


@contextmanager
def dtz_scaled(scripts: list[Script], kind: type[DtzTable] = PeopleTable) -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory() as folder,
        ScaledSite(folder) as site,
        closing(Backstage(site.environment, _STAGING)) as backstage,
    ):
        yield Server(
            _lay_tables(backstage, site.ports, scripts, kind),
            [*site.webs, *site.workers, site.postgres, site.redis],
            site,
        )


@contextmanager
def _running(command: list[str], folder: str, ready: str = "ready", **environment: str) -> Iterator[Process]:
    process = Process(command, site_environment(folder, **environment), Path(folder) / "log", ready).start()
    try:
        yield process
    finally:
        process.kill()


@contextmanager
def floor(scripts: list[Script]) -> Iterator[Server]:
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        _running(
            [sys.executable, "-m", "benchmarks.floor", str(port)], folder, PYTHONPATH=str(_HERE.parent)
        ) as process,
    ):
        yield Server(
            [FloorTable(script, [(port, f"/t{number}/", "")] * 4) for number, script in enumerate(scripts)],
            [process],
        )


@contextmanager
def peer(scripts: list[Script]) -> Iterator[Server]:
    if not (_HERE / "peer/node_modules").exists():
        subprocess.run(
            ["npm", "install", "--no-package-lock", "--ignore-scripts", "--silent"],
            cwd=_HERE / "peer",
            check=True,
        )
    port, tables = free_port(), []
    with tempfile.TemporaryDirectory() as folder:
        command = ["node", str(_HERE / "peer/server.js"), str(port), f"{folder}/matches"]
        with _running(command, folder, NODE_ENV="production") as process:
            for script in scripts:
                setup = json.dumps({"numPlayers": 4, "setupData": {"deals": script.deals}}).encode()
                created = fetch(
                    f"http://127.0.0.1:{port}/games/dtz/create",
                    headers={"Content-Type": "application/json"},
                    data=setup,
                )
                tables.append(
                    table := PeerTable(script, [(port, "/socket.io/?EIO=4&transport=websocket", "")] * 4)
                )
                table.match = json.loads(created[1])["matchID"]
            yield Server(tables, [process])
