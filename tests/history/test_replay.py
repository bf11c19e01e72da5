import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games import engine
from games.history.course import course_of
from games.history.records import record_of
from games.history.replays import replay_of
from games.models import Match, Move, Room, Upload
from tests.support.scenes import client_of, play, play_out, quick_match, run_due, start_match, table_of
from tests.support.sockets import Screen, cards_in

RECORD = {
    "format": "dtz-record/1",
    "rules": {"mode": "three_decks", "players": 2},
    "names": ["二姨", "<i>老周"],
    "deals": [{"hands": ["黑桃5 kh KH 红心K", "10D 6C 7C"], "moves": ["5S", "10D", "KH KH KH", "不要"]}],
}


def upload(client, data, **extra):
    return client.post("/history/upload/", {"record": SimpleUploadedFile("record.json", data)}, **extra)


@pytest.fixture
def address(database, client):
    return upload(client, json.dumps(RECORD, ensure_ascii=False).encode("gbk")).url


def position(client, address, query):
    screen = Screen()
    screen.take(client.get(f"{address}replay/?frame=1&{query}").content.decode())
    return screen


def test_an_upload_gets_a_page_and_a_replay_from_any_seat(client, address):
    assert "&lt;i&gt;老周" in client.get(address).content.decode()
    assert position(client, address, "move=1").hand == ["KH", "KH", "KH"]
    seen = position(client, address, "move=2&seat=1&open=1")
    assert (seen.hand, cards_in(seen.parts["play-me"])) == (["6C", "7C"], ["10D"])
    assert cards_in(seen.parts["all-hands"]) == ["KH", "KH", "KH", "6C", "7C"]
    assert position(client, address, "deal=9&move=99&seat=x").state["query"] == "?deal=1&move=4&seat=0&open=0"


@pytest.mark.parametrize(
    ("data", "language", "message"),
    [
        (b"{", "en", "the file ends before its JSON is complete"),
        (
            json.dumps({**RECORD, "deals": [{"hands": ["5S 6S", "5D"], "moves": ["6S", "5D"]}]}).encode(),
            "en",
            "deal 1, move 2",
        ),
        (
            json.dumps({**RECORD, "deals": [{"hands": ["5S 6S", "5D"], "moves": ["6S", "5D"]}]}).encode(),
            "zh",
            "压不过",
        ),
        (b" " * 2_200_000, "en", "larger than 2 MB"),
    ],
    ids=["json", "move", "chinese", "large"],
)
def test_a_bad_upload_gets_the_referees_message(database, client, data, language, message):
    assert message in upload(client, data, headers={"Accept-Language": language}).content.decode()
    assert not Upload.objects.exists()


def test_every_worked_example_that_is_legal_can_be_opened(database, client, request):
    for path in (request.config.rootpath / "tests/data").rglob("*.json"):
        response = upload(client, path.read_bytes(), REMOTE_ADDR=f"192.0.2.{len(path.name)}")
        assert (response.status_code == 302) == ("error" not in engine.referee(json.loads(path.read_bytes())))
        if response.status_code == 302:
            assert (
                client.get(response.url).status_code
                == client.get(f"{response.url}replay/?move=99").status_code
                == 200
            )


def test_playing_on_copies_the_record_into_a_new_unrated_match(people):
    play_out(start_match(people[:2], max_deals=2, cap=5000, rated=True))
    original, me = Match.objects.get(), client_of(people[1])
    me.post(f"{original.get_absolute_url()}play-on/?deal=2&move=7&seat=1", {"level": "beginner"})
    room = Room.objects.latest("id")
    copy, deals = table_of(room).match, record_of(original)["deals"]
    assert (copy.rated, table_of(room).seat_of(people[1].pk).index, table_of(room).seat_at(0).bot) == (
        False,
        1,
        "beginner",
    )
    assert [move.cards or "pass" for move in Move.objects.filter(match=copy)] == deals[0]["moves"] + deals[1][
        "moves"
    ][:7]
    play_out(room)
    assert engine.referee(record_of(Match.objects.get(pk=copy.pk)))["status"] == "finished"
    assert people[1].careers.get().matches == 1
    assert (
        b"match is over at this point"
        in me.post(f"{original.get_absolute_url()}play-on/?deal=2&move=999", follow=True).content
    )


def test_a_played_on_match_links_to_its_original_for_those_who_had_that_link(people):
    original, me = quick_match(people[:2]), client_of(people[0])
    me.post(f"{original.get_absolute_url()}play-on/?deal=1&move=0&seat=0")
    play_out(Room.objects.latest("id"))
    address = Match.objects.latest("id").get_absolute_url()
    assert f"{original.get_absolute_url()}replay/?deal=1&amp;move=0" in me.get(address).text
    assert original.key in client_of(people[1]).get(address).text
    assert original.key not in client_of(people[2]).get(address).text


def test_a_reel_holds_each_position_of_a_deal_as_its_own_address_draws_it(client, address):
    reel = client.get(f"{address}replay/?reel=1&seat=1").json()
    assert len(reel["frames"]) == 5
    for move, frame in enumerate(reel["frames"]):
        contents = [reel["contents"][number] for number in frame["contents"]]
        slots = dict(zip(reel["slots"], contents, strict=True))
        hand = "".join(reel["pieces"][piece] for piece in slots["hand"])
        alone = position(client, address, f"move={move}&seat=1")
        assert (cards_in(hand), frame["state"]) == (alone.hand, alone.state)
    assert (reel["stops"]["trick"], reel["stops"]["bonus"]) == ([[1, 0], [1, 4]], [[1, 4]])


def test_the_page_says_why_the_match_was_won_and_where_it_turned(people):
    hands = ["5S KH KH KH 6D", "10D 10C 7C 8C"]
    room = start_match(people[:2], hands, mode="three_decks", max_deals=1)
    play(room, "5S", "10D", "pass", "7C", "KH KH KH", "pass", "6D", "pass")
    run_due()
    page = client_of(people[0]).get(Match.objects.get().get_absolute_url()).text
    assert "Won by 235 points. The widest gap was in place points: 60 against -60." in page
    turn, places = re.findall(r'data-testid="turning-point">(.*?)</li>', page)
    assert ("took 130 with" in turn, "last time" in turn, "Deal 1, after move 6" in turn) == (True,) * 3
    assert "gained 60 in place points" in places


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_course_of_a_match_ends_at_its_totals(people, players):
    play_out(start_match(people[:players], max_deals=2))
    replay = replay_of(Match.objects.get())
    assert list(course_of(replay)[-1].totals) == replay.outcome.report()["total"]
