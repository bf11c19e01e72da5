import gzip
import json
from base64 import b64decode

import pytest

from tests.support import services
from tests.support.site import Site, run_dtz, site_environment
from tests.support.sockets import Client, fetch

pytestmark = pytest.mark.slow


def succeeds(environment, *arguments):
    result = run_dtz(environment, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def contents(path):
    """Without the rows that a start or a restore writes by itself."""
    tables, lines = {}, map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    for line in lines:
        if isinstance(line, dict):
            rows = tables.setdefault(line.get("model"), [])
        else:
            rows.append(line)
    return tables


def test_a_live_backup_moves_from_sqlite_to_postgresql_and_back(tmp_path):
    old, grown, last = (tmp_path / name for name in ("old", "grown", "last"))
    first, second, third = (tmp_path / f"{number}.dtz" for number in range(3))
    (old / "voice").mkdir(parents=True)
    (old / "voice/pass.mp3").write_bytes(bytes(range(256)))
    with Site(old) as site:
        key, _sessions = site.backstage.finished_match(["甲", "乙"], registered=True, rated=True, max_deals=1)
        number, (session,) = site.backstage.start_match(["丙", None], cap=5000, max_deals=50)
        with Client(site.url, number, session) as client:
            site.backstage.speak(number, 0, bytes(range(256)))
            client.ask("autoplay", on=True)
            succeeds(site.environment, "backup", first)
        assert "already holds data" in run_dtz(site.environment, "restore", first).stderr
        assert "Stop every process" in run_dtz(site.environment, "restore", "--force", first).stderr
    assert first.stat().st_mode & 0o077 == 0
    with services.started(services.Postgres) as postgres:
        environment = site_environment(grown, DATABASE_URL=postgres.url)
        succeeds(environment, "restore", first)
        succeeds(environment, "restore", "--force", first)
        assert contents(next(grown.glob("backups/before-restore-*.dtz"))) == contents(first)
        succeeds(environment, "backup", second)
        with Site(grown, DATABASE_URL=postgres.url) as site:
            assert site.backstage.unsound_matches() == []
            assert fetch(f"{site.url}/matches/{key}/")[0] == 200
            with Client(site.url, number, session) as client:
                version = client.state["version"]
                client.ask("continue")
                client.until(lambda: client.state["version"] != version)
    succeeds(site_environment(last), "restore", second)
    succeeds(site_environment(last), "backup", third)
    assert contents(first) == contents(second) == contents(third)
    ((_line, spoken),) = contents(third)["games.speech"]
    assert b64decode(spoken) == (last / "voice/pass.mp3").read_bytes() == bytes(range(256))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-20], "damaged"),
        (lambda data: b"hello", "not a dtz backup"),
        (
            lambda data: gzip.compress(gzip.decompress(data).replace(b'"migrations"', b'"other"', 1)),
            "not a dtz backup",
        ),
        (lambda data: gzip.compress(b"[" * 100_000), "not a dtz backup"),
        (lambda data: gzip.compress(gzip.decompress(data).rsplit(b"\n", 3)[0]), "cut short"),
        (
            lambda data: gzip.compress(gzip.decompress(data).replace(b"dtz-backup/1", b"dtz-backup/9")),
            "newer dtz",
        ),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_erased(request, tmp_path, damage, message):
    kept = request.config.rootpath / "tests/kept/1"
    database = gzip.decompress((kept / "dtz.sqlite3.gz").read_bytes())
    (tmp_path / "dtz.sqlite3").write_bytes(database)
    (tmp_path / "bad").write_bytes(damage((kept / "backup.dtz").read_bytes()))
    result = run_dtz(site_environment(tmp_path), "restore", "--force", tmp_path / "bad")
    assert (result.returncode, message in result.stderr) == (1, True)
    assert (tmp_path / "dtz.sqlite3").read_bytes() == database
