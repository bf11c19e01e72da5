"""How long the commands take on a site of many years, and whether any of them holds up its tables."""

import sqlite3
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from tests.support import services
from tests.support.site import DTZ, Site, site_environment

from .report import print_table

MATCHES = 20_000
_REAL = 6
_FIRST_COPY = 1000
_PARTS = ("games_deal", "games_move", "games_player", "games_result")


def run() -> None:
    with tempfile.TemporaryDirectory() as name, services.started(services.Postgres) as postgres:
        old, backup = Path(name, "old"), Path(name, "site.dtz")
        old.mkdir()
        with Site(old) as site:
            for number in range(_REAL):
                people = [f"{seat}{number}" for seat in "甲乙丙丁"]
                site.backstage.finished_match(people, registered=True, rated=True, max_deals=1)
        moves = _multiply(old / "dtz.sqlite3")
        rows = [
            _beside_a_writer(old, "backup", str(backup)),
            _beside_a_writer(old, "rebuild_ratings"),
            ["restore, into SQLite", _seconds(Path(name, "new"), "restore", str(backup)), ""],
            [
                "restore, into PostgreSQL",
                _seconds(Path(name, "grown"), "restore", str(backup), DATABASE_URL=postgres.url),
                "",
            ],
        ]
        title = (
            f"{MATCHES:,} rated matches with {moves:,} moves: a backup of {backup.stat().st_size >> 20} MB"
        )
    print_table(title, ["Command", "Seconds", "A writer's longest wait, ms"], rows)


def _multiply(database: Path) -> int:
    """Copies the real matches, each with a room of its own. Returns the number of moves."""
    with closing(sqlite3.connect(database)) as connection, connection:
        real = connection.execute("SELECT id, room_id FROM games_match").fetchall()
        connection.execute("CREATE TEMP TABLE plan (copy INTEGER PRIMARY KEY, original, room)")
        plan = [(_FIRST_COPY + number, *real[number % _REAL]) for number in range(MATCHES - _REAL)]
        connection.executemany("INSERT INTO plan VALUES (?, ?, ?)", plan)

        def copy(table: str, joined_on: str, **changed: str) -> None:
            names = [column[1] for column in connection.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(({"id": "NULL"} | changed).get(name, f'old."{name}"') for name in names)
            connection.execute(
                f"INSERT INTO {table} SELECT {values} FROM plan CROSS JOIN {table} old ON {joined_on}"
            )

        copy("games_room", "old.id = room", id="copy", status="'closed'", match_id="copy", due_at="NULL")
        copy(
            "games_match",
            "old.id = original",
            id="copy",
            room_id="copy",
            rating_order="copy",
            key="hex(copy)",
        )
        for table in _PARTS:
            copy(table, "old.match_id = original", match_id="copy")
        return int(connection.execute("SELECT count(*) FROM games_move").fetchone()[0])


def _seconds(data_dir: Path, *command: str, **settings: str) -> str:
    began = time.monotonic()
    subprocess.run(
        [*DTZ, *command], env=site_environment(data_dir, **settings), check=True, capture_output=True
    )
    return f"{time.monotonic() - began:.0f}"


def _beside_a_writer(data_dir: Path, *command: str) -> list[str]:
    """The writer takes SQLite's lock twenty times a second, as tables would."""
    longest = 0.0
    with closing(sqlite3.connect(data_dir / "dtz.sqlite3", 600)) as writer, ThreadPoolExecutor() as beside:
        seconds = beside.submit(_seconds, data_dir, *command)
        while not wait([seconds], 0.05).done:
            began = time.monotonic()
            writer.execute("BEGIN IMMEDIATE")
            longest = max(longest, time.monotonic() - began)
            writer.rollback()
    return [command[0], seconds.result(), f"{longest * 1000:.0f}"]
