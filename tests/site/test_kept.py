"""What each release stored still opens. Never remake the files in tests/kept/: each gets a new folder."""

import csv
import gzip
import io
import json
import shutil
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from games import engine
from tests.support import services
from tests.support.site import Site, run_dtz, site_environment, wait_until
from tests.support.sockets import Client, fetch, play_to_the_end
from tests.support.visitor import Visitor
from tests.support.wall_clock import WallClock

pytestmark = pytest.mark.slow

KEPT = Path(__file__).parents[1] / "kept"
SOURCES = ["database", "backup", "backup on PostgreSQL"]


def read(release, name):
    return json.loads((KEPT / release / name).read_text())


FACTS = read("2", "facts.json")
SESSIONS = FACTS["sessions"]


@contextmanager
def site_from(release, source, folder, **settings):
    kept = KEPT / release
    with ExitStack() as stack:
        if source == "database":
            shutil.copytree(kept, folder, dirs_exist_ok=True)
            (folder / "dtz.sqlite3").write_bytes(gzip.decompress((kept / "dtz.sqlite3.gz").read_bytes()))
        else:
            if source == "backup on PostgreSQL":
                settings["DATABASE_URL"] = stack.enter_context(services.started(services.Postgres)).url
            restored = run_dtz(site_environment(folder, **settings), "restore", kept / "backup.dtz")
            assert restored.returncode == 0, restored.stderr
        site = stack.enter_context(Site(folder, **settings))
        assert site.backstage.unsound_matches() == []
        yield site
    assert "Traceback" not in site.output(), site.output()


def page(site, path, session=None, **options):
    status, text, _headers = fetch(site.url + path, session, **options)
    assert status == 200, text
    return text


def api(site, token, path):
    return json.loads(page(site, f"/api/v1/{path}", headers={"Authorization": f"Bearer {token}"}))


@pytest.mark.parametrize("source", SOURCES)
def test_what_the_first_release_stored_still_opens(tmp_path, source):
    facts, record = read("1", "facts.json"), read("1", "record.json")
    assert engine.referee(record)["total"] == facts["total"]
    with site_from("1", source, tmp_path) as site:
        assert json.loads(page(site, f"/matches/{facts['match']}/record.json"))["deals"] == record["deals"]
        assert facts["leader"] in page(site, "/leaderboard/")
        assert facts["leader"] in page(site, f"/competitions/{facts['competition']}/standings.csv")
        session = site.backstage.session_named(facts["live_player"])
        with Client(site.url, facts["live_room"], session) as client:
            assert client.hand == facts["live_hand"]
            assert facts["chat"] in client.parts["chat-log"]
            play_to_the_end(client)


@pytest.fixture(scope="module", params=SOURCES)
def site(request, tmp_path_factory):
    """The second release's, an hour after it was stored, since claims and cookies run out.

    People come to it with the cookies, links and tokens that they had.
    """
    folder = tmp_path_factory.mktemp("kept")
    clock = WallClock(folder)
    clock.step(FACTS["stored_at"] + 3600 - int(time.time()))
    # It was in no backup.
    shutil.copytree(KEPT / "2/voice", folder / "voice")
    with site_from("2", request.param, folder, **clock.setting) as site:
        yield site


def test_a_password_and_a_recovery_link_still_let_in(site):
    with_password, with_link = Visitor(site.url), Visitor(site.url)
    with_password.go("/accounts/login/", FACTS["login"])
    assert 'value="二姨"' in with_password.go("/accounts/profile/").text
    with_link.go(FACTS["recovery"]["path"], {})
    assert f'value="{FACTS["recovery"]["of"]}"' in with_link.go("/accounts/profile/").text


def test_the_club_has_its_matches_and_its_departed_member_in_the_standings(site):
    club = FACTS["club"]
    totals = {}
    for name, total in (result for results in club["matches"].values() for result in results):
        totals[name] = totals.get(name, 0) + total
    standings = api(site, FACTS["tokens"]["二姨"], f"clubs/{club['key']}/standings")["standings"]
    assert {row["name"]: row["total"] for row in standings} == totals
    assert site.backstage.standings_equal_a_recount()
    listed = page(site, f"/c/{club['key']}/matches/", SESSIONS[club["steward"]])
    assert [key for key in club["matches"] if key not in listed] == []
    assert 'data-testid="join"' in page(site, f"/c/{club['key']}/", SESSIONS[club["departed"]])


def test_a_claimed_name_stays_and_an_open_claim_can_be_confirmed(site):
    club = FACTS["club"]
    used, asking, link = club["used_claim"], club["open_claim"], f"/c/{club['key']}/"
    assert f'value="{used["of"]}"' in page(site, "/accounts/profile/", used["session"])
    steward, phone = Visitor(site.url, SESSIONS[club["steward"]]), Visitor(site.url, asking["session"])
    requests = steward.go(link).text
    assert asking["code"] in requests
    assert asking["code"] in phone.go(f"{link}me/").text
    steward.go(f"{link}answer/", {"confirm": requests.split('name="confirm" value="')[1].split('"')[0]})
    hers = Visitor(site.url, SESSIONS[asking["of"]])
    hers.go(
        "/clubs/other-phone/", {"claim": hers.go("/").text.split('name="claim" value="')[1].split('"')[0]}
    )
    phone.go(f"{link}me/")
    assert f'value="{asking["of"]}"' in phone.go("/accounts/profile/").text


def test_both_phones_of_a_claimed_name_are_listed_and_only_the_older_is_asked(site):
    used = FACTS["club"]["used_claim"]
    older, newer = (page(site, "/accounts/phones/", each) for each in (SESSIONS[used["of"]], used["session"]))
    assert all('data-testid="end-phone"' in text for text in (older, newer))
    assert ['data-testid="other-phone"' in text for text in (older, newer)] == [True, False]
    assert FACTS["club"]["steward"] in older


def test_the_tokens_read_their_own_matches(site):
    bot = FACTS["tokens"]["robo"]
    assert {"is_bot": True, "owner": "二姨", "scope": "play"}.items() <= api(site, bot, "me").items()
    assert [each["key"] for each in api(site, bot, "me/matches")["matches"]] == [FACTS["match_of_bot"]]


def test_the_record_its_upload_and_its_review_are_whole(site):
    review, record = FACTS["review"], read("2", "record.json")
    assert engine.referee(record)["total"] == FACTS["total"]
    for key in (review["match"], FACTS["upload"]):
        served = engine.Record.read(json.loads(page(site, f"/matches/{key}/record.json")))
        assert served == engine.Record.read(record)
    findings = page(site, f"/matches/{review['match']}/review/", SESSIONS[review["of"]])
    for finding in review["findings"]:
        assert f"deal={finding['deal']}&amp;move={finding['move']}&amp;" in findings


def test_the_recording_is_served(site):
    live = FACTS["live"]
    assert "/voice/pass/" in page(site, f"/r/{live['room']}/", SESSIONS[live["player"]])
    assert page(site, "/voice/pass/") == (KEPT / "2/voice/pass.wav").read_bytes().decode(errors="replace")


def test_the_live_match_goes_on(site):
    live = FACTS["live"]
    with Client(site.url, live["room"], SESSIONS[live["player"]]) as client:
        assert sorted(client.hand) == sorted(live["hand"])
        assert live["chat"] in client.parts["chat-log"]
        play_to_the_end(client)


def test_the_coached_match_goes_on(site):
    coached = FACTS["coached"]
    with Client(site.url, coached["room"], SESSIONS[coached["player"]]) as client:
        assert (sorted(client.hand), client.offers("coached")) == (sorted(coached["hand"]), True)
        assert client.state["coach"]["words"]
        play_to_the_end(client)


def test_the_paused_match_waits_and_then_goes_on(site):
    paused = FACTS["paused"]
    with ExitStack() as stack:
        clients = [
            stack.enter_context(Client(site.url, paused["room"], SESSIONS[name])) for name in paused["hands"]
        ]
        assert [sorted(client.hand) for client in clients] == list(map(sorted, paused["hands"].values()))
        assert clients[0].offers("paused")
        assert "done" in clients[0].ask("resume")
        play_to_the_end(*clients)


def test_the_competition_finishes_its_round(site):
    cup = FACTS["competition"]

    def totals():
        text = page(site, f"/competitions/{cup['key']}/standings.csv", headers={"Accept-Language": "en"})
        return {row["Entrant"]: int(row["Total"]) for row in csv.DictReader(io.StringIO(text))}

    assert totals() == cup["totals"]
    with Client(site.url, cup["room"], SESSIONS[cup["player"]]) as client:
        assert sorted(client.hand) == sorted(cup["hand"])
        play_to_the_end(client)
    token = FACTS["tokens"]["二姨"]
    wait_until(lambda: api(site, token, f"competitions/{cup['key']}")["status"] == "finished")
    results = site.backstage.stored(cup["room"])["results"]
    (won,) = (result["total"] for result in results if result["name"] == cup["player"])
    assert totals() == {**cup["totals"], cup["player"]: cup["totals"][cup["player"]] + won}
