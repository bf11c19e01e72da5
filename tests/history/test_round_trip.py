"""A downloaded record, uploaded again, shows what its match did."""

import json
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games import tasks
from games.models import Match, Player, Upload
from games.table import changing, matches, stand_ins, upkeep
from tests.support.scenes import ask, client_of, play, play_out, run_due, start_match, table_of

FIRST_WINS = ["7S 7S 7S 7S", "5S 6S"]
ABANDONED = json.loads((Path(__file__).parents[1] / "data/abandoned_rated_match.json").read_text())


def upload(content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return client_of(None).post(
        "/history/upload/", {"record": SimpleUploadedFile("r.json", data)}, follow=True
    )


def shown(page):
    return re.sub("[0-9a-f]{24}|dtz-[0-9a-f]{8}", "", page.text.split("<main")[1].split("</main>")[0])


def abandon_while_ahead(room, people):
    ask(room, people[0], "leave")
    play_out(room)


def abandon_and_dissolve(room, people):
    play(room, "7S 7S 7S 7S", "pass")
    for person in people[:2]:
        ask(room, person, "leave")


def call_off(room, people):
    with changing(room.pk) as table:
        upkeep.call_off(table)


def coach_and_change_hands(room, people):
    with changing(room.pk) as table:
        table.match.coached, table.match.in_statistics, table.match.rated = True, False, False
        stand_ins.hand_over(table, table.seat_at(1), people[2], Player.Arrival.APPROVED)
    play_out(room)


def play_one_deal(room, people):
    play(room, "7S 7S 7S 7S", "pass")


@pytest.mark.parametrize(
    "story", [abandon_while_ahead, abandon_and_dissolve, call_off, coach_and_change_hands, play_one_deal]
)
def test_a_round_trip_changes_nothing_that_the_page_shows(people, story):
    story(start_match(people[:2], FIRST_WINS, rated=True, max_deals=2), people)
    if (match := Match.objects.get()).ending:
        tasks.settle(match.pk)
    client, link = client_of(None), match.get_absolute_url()
    record, original = client.get(f"{link}record.json").json(), shown(client.get(link))
    again = upload(record)
    assert shown(again).split() == re.sub("<p[^>]+>A deal is shown only[^<]*</p>", "", original).split()
    pictures = [
        client.get(f"{each}picture/").context["picture"] for each in (link, again.request["PATH_INFO"])
    ]
    assert [(each["title"], each["line"], each["rows"]) for each in pictures[:1]] == [
        (each["title"], each["line"], each["rows"]) for each in pictures[1:]
    ]
    assert Upload.objects.get().record == record | {"started_at": record["started_at"].replace("+00:00", "Z")}


def test_the_leaver_of_an_earlier_releases_record_is_last(database):
    page = upload(ABANDONED)
    assert [row["name"] for row in page.context["winners"]] == ["阿芳"]
    assert all(words in page.text for words in ("=Bob;1 left the match", "2026-12-31"))


@pytest.mark.parametrize(
    ("results", "words"),
    [
        ([{"place": 1}, {"place": 2}], "It gives place 1 to a total of"),
        ([{"place": 1}, {"place": 1}], "It gives place 1 to a total of"),
        ([{"place": 2}, {"place": 1, "absence": "left"}], "not placed below"),
        ([{"place": 2}, {"place": 2}], "not a ranking"),
        ([{"place": 2, "by_bot": True}, {"place": 1}], "a bot played seat 1"),
        ([{"place": 2, "absence": "no_show"}, {"place": 1}], "nobody came to seat 1"),
        ([{"place": 1}], "one result for each seat"),
        ("阿芳赢", "one result for each seat"),
    ],
)
def test_results_that_contradict_the_moves_are_refused_with_the_reason(database, results, words):
    page = upload(ABANDONED | {"results": results})
    assert ("do not agree" in page.context["error"], words in page.context["detail"]) == (True, True)
    assert not Upload.objects.exists()


def test_results_for_a_match_that_has_not_ended_are_refused(database):
    assert "do not end the match" in upload(ABANDONED | {"deals": []}).text


def test_another_programs_use_of_our_keys_is_ignored(database):
    foreign = {"started_at": "昨晚", "ending": 5, "coached": [], "occupancies": "x"}
    assert "Victory for" in upload(ABANDONED | foreign).text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\xff\xff", "姓名,分数".encode("gbk"), b"{}", b"[]", b""])
def test_a_file_that_is_no_record_says_so_first_in_plain_words(database, data):
    page = upload(data)
    assert page.context["error"].startswith("This file is not a match record.")
    assert page.text.index(page.context["error"]) < page.text.index('data-testid="detail"')


def test_the_last_sheet_has_the_ratings_and_each_deals_bonus(people, monkeypatch):
    monkeypatch.setattr(matches, "shuffled_hands", lambda rules: ["2S", "5S 6S"])
    play_out(room := start_match(people[:2], FIRST_WINS, rated=True, max_deals=2))
    run_due()
    page = client_of(people[0]).get(room.get_absolute_url()).text
    assert "100 in deal 1" in page
    for result in table_of(room).match.results.all():
        assert f"{result.rating_after} <b>({result.rating_change:+})" in page
