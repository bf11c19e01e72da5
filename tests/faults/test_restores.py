import gzip
import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.support import services
from tests.support.selection import thorough
from tests.support.site import Site, run_dtz, site_environment, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def postgres():
    with services.started(services.Postgres, locale="C.UTF-8") as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def settings_of_database(request):
    return {} if request.param == "sqlite" else {"DATABASE_URL": request.getfixturevalue("postgres").url}


@pytest.fixture
def kept(request):
    return request.config.rootpath / "tests/kept/1"


def restore(environment, path):
    return run_dtz(environment, "restore", "--force", path)


def lines_of(environment, path):
    assert run_dtz(environment, "backup", path).returncode == 0
    return gzip.decompress(path.read_bytes()).splitlines()


def test_a_suspended_server_still_holds_off_a_restore(tmp_path, kept, settings_of_database):
    with Site(tmp_path, **settings_of_database) as site, site.frozen():
        # From another folder too, where that is the same database.
        elsewhere = site_environment(tmp_path / "elsewhere", **settings_of_database)
        result = restore(elsewhere if settings_of_database else site.environment, kept / "backup.dtz")
    assert (result.returncode, "suspended ones too" in result.stderr) == (1, True)


def test_a_server_that_lost_its_lock_and_slept_through_a_restore_stops(tmp_path, kept, postgres):
    with Site(tmp_path, DATABASE_URL=postgres.url) as site:
        with site.frozen():
            postgres.kill()
            postgres.start()
            elsewhere = site_environment(tmp_path / "elsewhere", DATABASE_URL=postgres.url)
            assert restore(elsewhere, kept / "backup.dtz").returncode == 0
        wait_until(lambda: site.running.poll() is not None)
    assert "restored under this process" in site.output()


@pytest.mark.parametrize("flaw", [thorough("a row twice"), "a row that points at nothing"])
def test_a_restore_that_fails_halfway_leaves_the_data_and_the_key(tmp_path, kept, settings_of_database, flaw):
    environment = site_environment(tmp_path, **settings_of_database)
    assert restore(environment, kept / "backup.dtz").returncode == 0
    before = lines_of(environment, tmp_path / "before.dtz")
    header, *rest = map(json.loads, before)
    first_deal = rest.index(next(line for line in rest if "games.deal" in str(line))) + 1
    if flaw == "a row twice":
        rest[first_deal + 1] = rest[first_deal]
    else:
        rest[first_deal][rest[first_deal - 1]["columns"].index("match_id")] = 10**6
    flawed = "\n".join(map(json.dumps, [{**header, "secret_key": "another"}, *rest]))
    (tmp_path / "flawed.dtz").write_bytes(gzip.compress(flawed.encode()))
    result = restore(environment, tmp_path / "flawed.dtz")
    assert (result.returncode, "Nothing was changed" in result.stderr) == (1, True)
    assert lines_of(environment, tmp_path / "after.dtz") == before


def test_whatever_sqlite_accepted_restores_into_postgresql(tmp_path, kept, postgres):
    (tmp_path / "dtz.sqlite3").write_bytes(gzip.decompress((kept / "dtz.sqlite3.gz").read_bytes()))
    long_name = "x" * 39 + "\u091c\u093c"
    with closing(sqlite3.connect(tmp_path / "dtz.sqlite3")) as old, old:
        old.execute("UPDATE games_competition SET name = ?, rounds = 40000", [long_name])
        old.execute("UPDATE games_message SET text = ?", ["a\0b"])
        old.execute("UPDATE games_room SET news = ?", [json.dumps([1, "timeout", "\ud800"])])
        first, second = (
            row[0] for row in old.execute("SELECT id FROM accounts_user ORDER BY id LIMIT 2").fetchall()
        )
        old.executemany(
            "UPDATE accounts_user SET username = ? WHERE id = ?", [("Émile", first), ("émile", second)]
        )
    lines_of(site_environment(tmp_path), tmp_path / "old.dtz")
    result = restore(site_environment(tmp_path, DATABASE_URL=postgres.url), tmp_path / "old.dtz")
    assert (result.returncode, f"émile now logs in as émile-{second}" in result.stdout) == (0, True), (
        result.stderr
    )
    with psycopg.connect(postgres.url) as new:
        assert new.execute("SELECT name, rounds FROM games_competition").fetchone() == (long_name, 40000)
        assert new.execute("SELECT text FROM games_message").fetchone() == ("a\ufffdb",)


def test_a_damaged_database_file_is_named_with_its_remedy(tmp_path, kept):
    (tmp_path / "dtz.sqlite3").write_bytes(b"damaged" * 1000)
    assert "Move it" in restore(site_environment(tmp_path), kept / "backup.dtz").stderr
    (tmp_path / "dtz.sqlite3").rename(tmp_path / "damaged")
    assert restore(site_environment(tmp_path), kept / "backup.dtz").returncode == 0
