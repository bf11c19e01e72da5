import csv
import io
import re
from datetime import UTC, datetime

import pytest
from django.utils.html import strip_tags

from games import engine
from games.history import listing
from games.models import Match
from tests.support.scenes import ask, client_of, play, quick_match, register, run_due, start_match


def shown(client, **query):
    return [entry.match for entry, *_words in client.get("/history/", query).context["entries"]]


def test_history_is_mine_paged_and_filtered(people, monkeypatch):
    pair, trio = quick_match(people[:2], mode="happy_xi"), quick_match([people[0], people[2], None])
    quick_match(people[1:3])
    Match.objects.filter(pk=pair.pk).update(started_at=datetime(2026, 2, 16, 17, tzinfo=UTC))
    me = client_of(people[0])
    assert shown(me) == [trio, pair]
    assert shown(me, mode="happy_xi") == shown(me, fellow=people[1].pk) == [pair]
    assert shown(me, since="2026-02-17", until="2026-02-17") == [pair]
    assert shown(me, players=3) == [trio]
    assert shown(me, since="yesterday", until="9999-12-31", players="x", before="9" * 30) == [trio, pair]
    monkeypatch.setattr(listing, "PAGE_SIZE", 1)
    assert shown(me, before=me.get("/history/").context["older"]) == [pair]
    assert shown(client_of(None)) == []


@pytest.mark.parametrize("name", ["=1+1", "＠SUM(A1)", "-2", "+86", "a;=1+1"])
def test_the_spreadsheet_opens_in_excel_and_runs_nothing(people, name):
    quick_match([people[0], register(name)], winner=1)
    data = client_of(people[0]).get("/history/export.csv").content
    assert data.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (row["Me"], row["Total"]) == ("二姨", "-60")
    assert row["Opponents"] in (f"'{name}", "a；=1+1")


def test_a_deal_in_play_is_never_shown_or_exported(people, client):
    room = start_match(people[:2], ["KS", "6S 7S"])
    address = Match.objects.get().get_absolute_url()
    assert client.get(f"{address}record.json").json()["deals"] == []
    assert b"data-card" not in client.get(f"{address}replay/", follow=True).content
    play(room, "KS", "pass")
    for person in people[:2]:
        ask(room, person, "continue")
    run_due()
    record = client.get(f"{address}record.json").json()
    assert [deal["hands"] for deal in record["deals"]] == [["KS", "6S 7S"]]
    assert engine.referee(record)["to_move"] is None
    for extra in ("", "&reel=1", "&frame=1"):
        text = client.get(f"{address}replay/?deal=2&open=1{extra}").text
        assert set(re.findall(r'data-card=\\?"(\w+)', text)) == {"KS", "6S", "7S"}


def test_a_dissolved_match_exports_everything(people, client):
    room = start_match([people[0], None], ["KS 5S", "6S 7S"])
    play(room, "5S")
    ask(room, people[0], "propose", kind="dissolve")
    address = Match.objects.get().get_absolute_url()
    record = client.get(f"{address}record.json").json()
    assert (record["deals"][0]["moves"], engine.referee(record)["status"]) == (["5S"], "dissolved")
    assert b"The match was dissolved" in client.get(address).content


def test_a_match_cannot_be_found_without_its_link(people, client):
    match = quick_match(people[:2])
    assert len(match.key) >= 24
    assert client.get(f"/matches/{match.pk}/").status_code == 404
    assert match.key not in client.get(match.room.get_absolute_url()).content.decode()


def test_a_beaten_tongzi_leads_to_the_play_that_beat_it(people, client):
    room = start_match(people[:2], ["KH KH KH 5S", "AS AS AS 6S 7S"], mode="three_decks", max_deals=1)
    play(room, "KH KH KH", "AS AS AS", "pass", "6S", "pass", "7S", "pass")
    page = client.get(Match.objects.get().get_absolute_url()).content.decode()
    assert "二姨's Tongzi K would have earned 100, but 老周 beat it with Tongzi A." in strip_tags(page)
    assert "replay/?deal=1&amp;move=2" in page
    assert 'href="/rules/#bonuses"' in page
    assert 'id="bonuses"' in client.get("/rules/").content.decode()


@pytest.mark.parametrize("public", [True, False])
def test_spectators_get_the_link_only_in_a_public_room(people, public):
    match = quick_match(people[:2], public=public)
    page = (
        client_of(people[2])
        .post(match.room.get_absolute_url(), {"intent": "watch"}, follow=True)
        .content.decode()
    )
    assert ('data-testid="match-result"' in page, match.key in page) == (True, public)
