"""A released database is given rows that its release could have written, and then migrated."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.site import run_dtz, site_environment

pytestmark = pytest.mark.slow
KEPT = Path(__file__).parents[1] / "kept"
THEN = "'2026-12-31 02:00:00'"


def migrated(release, folder, changes):
    path = folder / "dtz.sqlite3"
    path.write_bytes(gzip.decompress((KEPT / release / "dtz.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database:
        database.executescript(changes)
    run_dtz(site_environment(folder), "migrate").check_returncode()
    return closing(sqlite3.connect(path))


def test_a_side_that_abandoned_a_rated_match_goes_to_the_last_place(tmp_path):
    changes = f'UPDATE games_player SET abandoned_at = {THEN} WHERE match_id = 1 AND "index" = 0'
    with migrated("1", tmp_path, changes) as database:
        results = database.execute(
            'SELECT place, absence FROM games_result WHERE match_id = 1 ORDER BY "index"'
        )
        assert list(results) == [(2, "gone"), (1, ""), (2, ""), (1, "")]
        careers = database.execute(
            "SELECT firsts, seconds FROM games_career WHERE players = 4 ORDER BY user_id"
        )
        assert list(careers) == [(0, 1), (1, 0), (0, 1), (1, 0)]


def test_loose_flags_become_kinds_attendance_and_endings(tmp_path):
    changes = f"""
        UPDATE games_seat SET away_since = {THEN} WHERE id = 21;
        UPDATE games_seat SET away_since = {THEN}, "left" = 1 WHERE id = 23;
        UPDATE games_seat SET away_since = {THEN}, awaited = 1, avatar = '🤖' WHERE id = 29;
        UPDATE games_seat SET "left" = 1 WHERE id = 32;
        UPDATE games_match SET decided = 0 WHERE id = 2;
        UPDATE games_match SET status = 'dissolved', decided = (id = 4) WHERE id IN (3, 4, 5, 6);
        UPDATE games_match SET called_off = (id = 5), lapsed = (id = 6);
    """
    with migrated("2", tmp_path, changes) as database:
        seats = database.execute("SELECT id, kind || ' ' || attendance FROM games_seat")
        endings = dict(database.execute("SELECT id, ending FROM games_match"))
        assert {
            21: "person silent",
            22: "house_bot here",
            23: "person left",
            24: "person here",
            29: "bot_account invited",
            31: "person expected",
            32: "person withdrawn",
        }.items() <= dict(seats).items()
    assert [endings[pk] for pk in (1, 2, 3, 4, 5, 6, 11)] == [
        "played_out",
        "unattended",
        "dissolved",
        "abandoned",
        "called_off",
        "lapsed",
        "",
    ]


def test_stored_rules_get_every_option_and_easy_plays_no_more(tmp_path):
    changes = """
        UPDATE games_room SET rules = '["damaged"]' WHERE id = 1;
        UPDATE games_room SET rules = json_set(rules, '$.place_unit', 60) WHERE id = 2;
    """
    with migrated("2", tmp_path, changes) as database:
        units = dict(database.execute("SELECT id, rules ->> 'place_unit' FROM games_room"))
        assert (units[1], units[2], units[13]) == (None, 60, 80)
        assert list(database.execute("SELECT id FROM games_seat WHERE bot = 'easy'")) == []
        finished = database.execute("SELECT DISTINCT match_id FROM games_player WHERE bot = 'easy'")
        assert sorted(finished) == [(8,), (10,)]
