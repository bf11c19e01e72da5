import gzip
import json
import os
import sqlite3
import time
from contextlib import closing, nullcontext
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from accounts.models import User
from dtz_site import Trouble
from dtz_site.backup import local
from dtz_site.backup.archive import checked_header
from dtz_site.health import backups
from tests.support import services
from tests.support.scenes import client_of, later
from tests.support.site import Site, run_dtz, site_environment, wait_until
from tests.support.wall_clock import WallClock

pytestmark = pytest.mark.slow

DAY = 24 * 3600


@pytest.fixture
def old_database(request, tmp_path):
    """The first release's, which has migrations to apply."""
    path = tmp_path / "dtz.sqlite3"
    path.write_bytes(gzip.decompress((request.config.rootpath / "tests/kept/1/dtz.sqlite3.gz").read_bytes()))
    return path


def sql(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


def migrations_in(database):
    return sorted(map(list, sql(database, "SELECT app, name FROM django_migrations")))


def is_private(path):
    return path.stat().st_mode & 0o077 == 0


def test_seven_nights_and_four_weeks_are_kept(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    local.folder().mkdir()
    not_ours = {"mine.dtz", "nightly-2026-01-01 copy.dtz", "nightly-2099-01-01.dtz"}
    for name in not_ours:
        (local.folder() / name).touch()
    for night in (date(2026, 12, 1) + timedelta(days) for days in range(60)):
        local.nightly_path(night).touch()
        (change := local.folder() / f"before-upgrade-{night}.dtz").touch()
        os.utime(change, (night.toordinal(), night.toordinal()))
        local.thin_out(night)
    mondays = ["2026-12-28", "2027-01-04", "2027-01-11", "2027-01-18"]
    assert {path.name for path in local.folder().iterdir()} == {
        *not_ours,
        *(f"nightly-{night}.dtz" for night in (*mondays, *(f"2027-01-{day}" for day in range(23, 30)))),
        *(f"before-upgrade-2027-01-{day}.dtz" for day in range(25, 30)),
    }


def a_backup(path, size=0):
    header = {"format": "dtz-backup/1", "secret_key": "", "migrations": [["games", "0001_initial"]]}
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(json.dumps(header).encode() + b'\n{"rows": 0}\n').ljust(size, b"\0"))


def test_an_empty_file_is_no_backup_and_is_made_again(database, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    with later(2 * DAY + 3600):
        night = local.night_before(timezone.now() - timedelta(minutes=20))
        a_backup(before := local.nightly_path(night - timedelta(days=1)))
        os.utime(before, (0, timezone.now().timestamp() - 1.5 * DAY))
        local.nightly_path(night).touch()
        finding = next(backups.findings())
        assert (finding.level, "Last night's is missing" in finding.text) == ("warn", True)
        (tonight := local.nightly_path(local.night_before(timezone.now()))).touch()
        local.back_up_tonight()
        assert checked_header(tonight)["secret_key"] == settings.SECRET_KEY


@pytest.mark.parametrize(("spare", "left"), [(-100_000, [3, 4, 5]), (-1_000_000, None)])
def test_old_nights_give_way_on_a_full_disk_but_the_last_bytes_are_never_taken(
    database, settings, tmp_path, monkeypatch, spare, left
):
    settings.DATA_DIR = tmp_path
    for day in range(1, 6):
        a_backup(local.nightly_path(date(2026, 1, day)), 200_000)

    def disk_usage(_path):
        used = sum(path.stat().st_size for path in local.folder().iterdir())
        return SimpleNamespace(total=20_000_000, free=2_000_000 + spare - used)

    monkeypatch.setattr("shutil.disk_usage", disk_usage)
    with pytest.raises(Trouble, match="no space") if left is None else nullcontext():
        local.back_up_tonight()
    kept = sorted(int(path.stem[-2:]) for path in local.folder().glob("nightly-2026-01-*"))
    assert kept == (left or [1, 2, 3, 4, 5])


def test_the_admin_bears_a_recording_named_in_gbk_and_an_apps_page_claims_no_health(
    database, settings, tmp_path
):
    settings.DATA_DIR = tmp_path
    (tmp_path / "voice").mkdir()
    (tmp_path / "voice" / os.fsdecode("炸弹.mp3".encode("gbk"))).write_bytes(b"x")
    admin = client_of(User.objects.create_superuser("admin"))
    assert "no play or phrase has that name" in admin.get("/admin/").text
    assert 'site-health"' not in admin.get("/admin/games/").text


def test_a_running_site_makes_the_backup_that_it_missed_and_sets_a_damaged_one_aside(tmp_path, old_database):
    sql(old_database, "UPDATE django_migrations SET applied = '2020-01-01 00:00:00'")
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups/nightly-2020-01-02.dtz").write_bytes(b"rotten")
    with Site(tmp_path) as site:
        wait_until((tmp_path / "backups/nightly-2020-01-02.damaged").exists, 120)
        report = run_dtz(site.environment, "doctor")
    (nightly,) = tmp_path.glob("backups/nightly-*.dtz")
    assert (report.returncode, f"minutes ago.\n      {nightly}" in report.stdout) == (0, True)
    assert "nightly-2020-01-02.damaged can't be read" in report.stdout
    restored = tmp_path / "restored/dtz.sqlite3"
    assert run_dtz(site_environment(restored.parent), "restore", nightly).returncode == 0
    assert sql(restored, "SELECT * FROM games_move") != []
    assert [is_private(each) for each in (nightly, restored, old_database)] == [True] * 3
    assert not (restored.parent / "backups").exists()


def test_a_nightly_backup_that_fails_is_logged_and_the_doctor_warns(tmp_path):
    environment, clock = site_environment(tmp_path), WallClock(tmp_path)
    clock.step(-3 * DAY)
    with Site(tmp_path, is_first_start=True, **clock.setting):
        assert not (tmp_path / "backups").exists()
    (tmp_path / "backups").touch()
    with Site(tmp_path) as site:
        wait_until(lambda: "dtz: Can't write" in site.output(), 120)
    assert "warn  backup: The last backup failed. Can't write" in run_dtz(environment, "doctor").stdout
    (tmp_path / "backups").unlink()
    assert run_dtz(environment, "backup", "--nightly").returncode == 0
    os.utime(next(tmp_path.glob("backups/*.dtz")), (0, time.time() - 3.5 * DAY))
    assert "missing. The newest was made 3\xa0days, 12\xa0hours ago" in run_dtz(environment, "doctor").stdout


@pytest.mark.parametrize("command", [["migrate"], ["serve", "--port", "0"]], ids=["migrate", "serve"])
def test_nothing_is_migrated_if_the_backup_fails(tmp_path, old_database, command):
    before = migrations_in(old_database)
    (tmp_path / "backups").touch()
    result = run_dtz(site_environment(tmp_path), *command)
    assert (result.returncode, "not migrated, because its backup failed" in result.stderr) == (1, True)
    assert migrations_in(old_database) == before


def test_the_data_is_backed_up_as_it_was_and_only_when_there_is_something_to_apply(tmp_path, old_database):
    before = migrations_in(old_database)
    for _start in range(2):
        assert run_dtz(site_environment(tmp_path), "migrate").returncode == 0
    (backup,) = tmp_path.glob("backups/*.dtz")
    assert json.loads(gzip.decompress(backup.read_bytes()).splitlines()[0])["migrations"] == before
    assert len(migrations_in(old_database)) > len(before)


def test_postgresql_is_backed_up_before_a_migration_too(tmp_path):
    with services.started(services.Postgres) as postgres:
        environment = site_environment(tmp_path, DATABASE_URL=postgres.url)
        assert run_dtz(environment, "migrate", "games", "0001").returncode == 0
        assert not (tmp_path / "backups").exists()
        with Site(tmp_path, DATABASE_URL=postgres.url):
            assert len(list(tmp_path.glob("backups/before-migration-*.dtz"))) == 1


def test_a_newer_database_is_refused_until_an_older_backup_is_restored(request, tmp_path, old_database):
    sql(old_database, "INSERT INTO django_migrations VALUES (999, 'games', '0999_later', '2030-01-01')")
    before, environment = migrations_in(old_database), site_environment(tmp_path)
    for command in (
        ["serve", "--port", 0],
        ["migrate"],
        ["backup", tmp_path / "a"],
        ["rebuild_ratings"],
        ["doctor"],
    ):
        result = run_dtz(environment, *command)
        assert (result.returncode, "used by a newer dtz" in result.stdout + result.stderr) == (1, True)
        assert "Traceback" not in result.stderr
    assert migrations_in(old_database) == before
    kept = request.config.rootpath / "tests/kept/1/backup.dtz"
    assert run_dtz(environment, "restore", "--force", kept).returncode == 0
    assert "ok    migrations" in run_dtz(environment, "doctor").stdout
    assert migrations_in(next(tmp_path.glob("backups/before-restore-*.sqlite3"))) == before
