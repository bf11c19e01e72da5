import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games import engine
from games.history.records import record_of
from games.models import Match, Move, Review, Room, Upload
from tests.support.scenes import client_of, play, play_out, run_due, start_match, table_of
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
    me.post(f"{original.get_absolute_url()}play-on/?deal=2&move=7&seat=1", {"level": "easy"})
    room = Room.objects.latest("id")
    copy, deals = table_of(room).match, record_of(original)["deals"]
    assert (copy.rated, table_of(room).seat_of(people[1].pk).index, table_of(room).seat_at(0).bot) == (
        False,
        1,
        "easy",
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


def test_a_review_shows_progress_and_finds_a_blunder(people):
    hands = ["2S 2S 2S 2S 5D 6D 8C", "KH KH KD KD 9C JC"]
    room = start_match(people[:2], hands, first_leader=1, mode="happy_xi", max_deals=1)
    play(room, "9C", "2S", "pass", "5D", "JC", "pass", "KH KH KD KD", "pass")
    address, me = Match.objects.get().get_absolute_url(), client_of(people[0])
    assert client_of(people[2]).post(f"{address}review/").status_code == 403
    me.post(f"{address}review/")
    assert b'<progress value="0" max="4">' in me.get(address).content
    while run_due():
        pass
    worst = Review.objects.get().findings[0]
    assert (worst["move"], worst["gain"] > 300) == (1, True)
    assert b"Deal 1, move 2" in me.get(address).content
