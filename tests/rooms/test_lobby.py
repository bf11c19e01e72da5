import re

import pytest

from accounts.models import User
from games.models import Room
from tests.support.scenes import ask, client_of, make_absent, start_match, table_of, waiting_room

FORM = {"nickname": "二姨", "mode": "three_decks", "players": 3}


def listed(client, query=""):
    return re.findall(r'id="room-(\d+)"', client.get(f"/rooms/{query}").content.decode())


def test_the_lobby_lists_only_public_rooms_with_someone_in_them(people, client):
    playing = start_match(people[:2], public=True)
    roomy = waiting_room(people[:1], public=True, players=4, mode="happy_xi")
    nearly_full = waiting_room(people[:1], public=True)
    waiting_room(people[:1])
    make_absent(waiting_room(people[:1], public=True), 0, 30)
    assert listed(client) == [nearly_full.number, roomy.number, playing.number]
    assert listed(client, "?free=on&players=2") == [nearly_full.number]
    assert listed(client, "?mode=happy_xi") == [roomy.number]


def test_quick_join_seats_me_or_says_that_there_is_no_room(people):
    me = client_of(people[1])
    assert b"No public room has a free seat" in me.post("/rooms/quick/", follow=True).content
    room = waiting_room(people[:1], public=True)
    assert client_of(None).post("/rooms/quick/").url == room.get_absolute_url()
    assert me.post("/rooms/quick/").url == room.get_absolute_url()
    assert table_of(room).seat_of(people[1].pk)
    assert f"Back to my game · {room.number}" in me.get("/").content.decode()


def test_a_room_number_may_be_typed_any_way(database, client):
    assert client.get("/", {"number": " ４８２ 913 "}).url == "/r/482913/"
    assert b"has six digits" in client.get("/", {"number": "48291"}).content


def test_the_form_takes_full_width_digits_and_is_remembered(database, client):
    client.post(
        "/rooms/new/",
        {**FORM, "cap": " １０００ ", "turn_seconds": "０", "jokers": "on", "tongzi_bonus": "on"},
    )
    room = Room.objects.get()
    assert (room.rules["cap"], room.turn_seconds, room.public) == (1000, 0, False)
    assert (room.rules["jokers"], room.rules["tongzi_bonus"]) == (True, False)
    assert client.get("/rooms/new/").context["form"]["cap"].value() == 1000


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("cap", "99", "from 100 to 5000"),
        ("cap", "六百", "from 100 to 5000"),
        ("cap", "9" * 5000, "from 100 to 5000"),
        ("turn_seconds", "4", "from 5 to 300"),
        ("turn_seconds", "301", "from 5 to 300"),
        ("max_deals", "0", "from 1 to 50"),
        ("end_reward", "105", "in tens"),
        ("players", "5", "valid choice"),
        ("nickname", "\u200b\u3164 ", "Type a nickname"),
        ("nickname", "长" * 13, "up to 12"),
    ],
)
def test_a_wrong_field_is_named_and_nothing_is_lost(database, client, field, typed, message):
    form = client.post("/rooms/new/", {**FORM, field: typed}).context["form"]
    assert message in form.errors[field][0]
    assert form["mode"].value() == "three_decks"
    assert not Room.objects.exists()
    assert not User.objects.exists()


def test_the_form_says_what_the_choices_mean(database, client):
    meaning = client.get("/rooms/meaning/", {**FORM, "hidden_cards": "on", "jokers": "on"}).content.decode()
    assert "138 cards: 41 each, 15 set aside." in meaning
    assert "Bomb &lt; Tongzi &lt; Dizha" in meaning
    assert "Tongzi Little joker/Big joker <b>+400</b>" in meaning
    assert 'data-without-effect="tongzi_bonus dizha xi_accumulates place_unit"' in meaning


def test_one_tap_starts_a_practice_match(database, client):
    assert b'data-testid="your-turn"' in client.post("/rooms/practice/", follow=True).content
    assert [seat.bot for seat in table_of(Room.objects.get()).seats] == ["", *["beginner"] * 3]


def test_each_tap_on_practice_leads_to_the_same_match_until_it_is_over(people):
    me = client_of(people[0])
    start_match([people[0], None, people[1], None], turn_seconds=0, card_counter=True)
    (address,) = {me.post("/rooms/practice/").url for _tap in range(12)}
    room = Room.objects.get(number=address[3:9])
    assert [seat.user_id for seat in table_of(room).holders] == [people[0].pk]
    ask(room, people[0], "leave")
    assert me.post("/rooms/practice/").url not in (address, "/")


def test_a_filter_with_no_match_says_so_and_outlives_a_quick_join(people):
    waiting_room(people[:1], public=True)
    me = client_of(people[1])
    page = me.post("/rooms/quick/", {"mode": "happy_xi", "free": "on"}, follow=True)
    assert page.redirect_chain == [("/?mode=happy_xi&free=on", 302)]
    assert "No public room matches these choices" in page.text


def test_quick_join_skips_my_own_room(people):
    other = waiting_room(people[1:2], public=True, players=4)
    waiting_room(people[:1], public=True)
    assert client_of(people[0]).post("/rooms/quick/").url == other.get_absolute_url()


def test_the_form_never_lists_a_room_unasked_and_shows_what_else_it_kept(people):
    me = client_of(people[0])
    assert "<details open>" not in me.get("/rooms/new/").text
    me.post("/rooms/new/", {**FORM, "public": "on", "must_beat": "on"})
    page = me.get("/rooms/new/")
    assert (page.context["form"]["public"].value(), page.context["form"]["must_beat"].value()) == (
        False,
        True,
    )
    assert "<details open>" in page.text


@pytest.mark.parametrize(
    ("pasted", "number"),
    [
        ("房间号 575185", "575185"),
        ("Room number 575185 · Leaving, pauses and ratings", "575185"),
        ("房间号：５７５１８５", "575185"),
        ("三缺1，房间575 185，8点开始", "575185"),
        ("575-185", "575185"),
        ("https://192.168.1.5:8000/r/575185/", "575185"),
        ("来打牌 http://dtz123456.example.com/r/575185/ 快点", "575185"),
        ("575185 或 575186", None),
        ("13812345678", None),
        ("https://dtz.example.com/c/ab575185cd/", None),
    ],
)
def test_a_room_number_is_found_in_what_people_paste(database, client, pasted, number):
    assert client.get("/", {"number": pasted}).get("Location") == (number and f"/r/{number}/")
