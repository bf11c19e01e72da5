import pytest

from accounts.guests import create_guest
from accounts.models import User
from games.models import Match, Room
from games.models.options import STANDARD
from games.refusals import Code
from tests.support.scenes import ask, client_of, play_out, start_match, table_of, waiting_room


def names(room):
    return {seat.index: str(seat) for seat in table_of(room).seats}


def enter(room, user, intent="sit"):
    return client_of(user).post(room.get_absolute_url(), {"intent": intent}, follow=True).content.decode()


def test_opening_the_link_takes_no_seat_and_makes_no_guest(people, client):
    room, users = waiting_room(people[:1]), User.objects.count()
    assert b'data-testid="sit"' in client.get(room.get_absolute_url()).content
    client_of(people[1]).get(room.get_absolute_url())
    assert names(room) == {0: "二姨"}
    assert User.objects.count() == users


def test_people_sit_in_joining_order_and_the_host_deals(people):
    room = waiting_room(people[:1], players=3)
    for person in (people[2], people[1], people[1]):
        enter(room, person)
        ask(room, person, "ready", on=True)
    assert names(room) == {0: "二姨", 1: "小林", 2: "老周"}
    assert "error" in ask(room, people[1], "move", seat=1)
    assert ask(room, people[0], "start")["done"]
    assert table_of(room).game.to_move == 0


def test_a_match_starts_only_when_full_and_ready(people):
    room = waiting_room(people[:2], players=3)
    assert ask(room, people[0], "start")["code"] == Code.SEATS_FREE
    ask(room, people[0], "add-bot", level="beginner")
    assert ask(room, people[0], "start")["error"] == "Waiting for 老周 to get ready."


def test_a_random_first_dealer_can_be_anyone(people):
    dealers = set()
    while len(dealers) < 2:
        assert Match.objects.count() < 40
        room = waiting_room([people[0], None], random_dealer=True)
        ask(room, people[0], "start")
        dealers.add(table_of(room).game.to_move)


def test_each_bot_has_its_own_level(people):
    room = waiting_room([people[0], None, None])
    ask(room, people[0], "bot-level", occupant=table_of(room).seat_at(2).pk, level="hard")
    ask(room, people[0], "start")
    assert [player.bot for player in Match.objects.get().players.all()] == ["", "normal", "hard"]


def test_two_people_swap_only_when_both_ask(people):
    room = waiting_room(people[:2], players=4, pick_seats=True)
    ask(room, people[0], "move", seat=1)
    assert names(room) == {0: "二姨", 1: "老周"}
    ask(room, people[1], "move", seat=0)
    ask(room, people[0], "move", seat=3)
    assert names(room) == {0: "老周", 3: "二姨"}


def test_a_removed_player_cannot_come_back(people):
    room = waiting_room(people[:2])
    ask(room, people[0], "remove", occupant=table_of(room).seat_at(1).pk)
    for intent in ("sit", "watch"):
        assert "The host has removed you" in enter(room, people[1], intent)
    assert table_of(room).member(people[1].pk) is None


def test_a_locked_room_takes_nobody(people):
    room = waiting_room(people[:1])
    ask(room, people[0], "lock", on=True)
    assert "locked this room" in enter(room, people[1])
    ask(room, people[0], "lock", on=False)
    enter(room, people[1])
    assert len(names(room)) == 2


def change(room, user, **options):
    data = {name: value for name, value in {**STANDARD, **options}.items() if value not in (False, None)}
    return client_of(user).post(f"{room.get_absolute_url()}options/", data)


def test_changing_a_rule_shows_what_changed_and_clears_ready_marks(people):
    room = waiting_room([*people[:2], None, None])
    ask(room, people[1], "ready", on=True)
    assert change(room, people[0], players=3, cap=1000).status_code == 204
    assert not table_of(room).seat_at(1).ready
    assert len(names(room)) == 3
    assert "Players: 3 · Play to: 1000" in client_of(people[1]).get(room.get_absolute_url()).content.decode()


def test_fewer_players_never_unseats_a_person(people):
    room = waiting_room(people[:3])
    assert b"3 people are seated" in change(room, people[0], players=2).content


def test_rules_freeze_at_the_start_and_stay_with_the_match(people):
    room = start_match(people[:2], max_deals=1)
    assert b"already started" in change(room, people[0], players=2, cap=1000).content
    play_out(room)
    change(room, people[0], players=2, cap=1000)
    assert (Match.objects.get().rules["cap"], Room.objects.get().rules["cap"]) == (600, 1000)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("老周", "老\u200b周"),
        ("Anna", "Аnnа"),
        ("Bill", "BiII"),
        ("二姨", "⼆姨"),
        ("Tom", "Ｔorn"),
        ("小 林", "小林"),
    ],
)
def test_two_players_never_look_the_same(database, first, second):
    room = waiting_room([create_guest(first)])
    client_of(None).post(room.get_absolute_url(), {"nickname": second})
    assert names(room)[1].endswith(" 2")


def test_full_started_closed_and_unknown_rooms_say_what_to_do(people, client):
    full, started, closed = (
        waiting_room(people[:2]),
        start_match(people[:2], spectators=False),
        waiting_room(people[:1]),
    )
    ask(closed, people[0], "leave")
    for address, status, words in [
        (full.get_absolute_url(), 200, b"This room is full. You can watch"),
        (started.get_absolute_url(), 200, b"already started. It allows no spectators"),
        (closed.get_absolute_url(), 410, b"This room has closed"),
        ("/r/000000/", 404, b"Check the six digits"),
    ]:
        response = client.get(address)
        assert (response.status_code, words in b" ".join(response.content.split())) == (status, True)
    assert "does not allow spectators" in enter(started, people[2], "watch")


def test_chat_is_text_survives_a_reload_and_can_be_off(people):
    room, silent = waiting_room(people[:2]), waiting_room(people[:2], chat=False)
    ask(room, people[0], "say", text="<img src=x> {{ 1 }} -->")
    ask(room, people[0], "say", phrase="nice")
    page = (
        client_of(people[1]).get(room.get_absolute_url(), headers={"Accept-Language": "zh"}).content.decode()
    )
    assert '"words">&lt;img src=x&gt; {{ 1 }} --&gt;</bdi>' in page
    assert '"words">打得好！</bdi>' in page
    assert ask(room, people[0], "say", text="啊" * 201)["code"] == Code.MESSAGE_TOO_LONG
    assert ask(silent, people[0], "say", text="hello")["code"] == Code.CHAT_OFF


def test_a_rule_change_reaches_someone_who_is_still_on_the_result(people):
    room = start_match(people[:2], max_deals=1)
    play_out(room)
    change(room, people[0], players=2, must_beat=True)
    page = client_of(people[1]).get(room.get_absolute_url()).content
    assert (b"Must beat: on" in page, b'data-testid="rematch"' in page) == (True, False)


def test_adding_a_bot_does_not_start_a_rematch(people):
    room = start_match(people[:2], max_deals=1)
    play_out(room)
    ask(room, people[0], "ready", on=True)
    ask(room, people[1], "leave")
    ask(room, people[0], "add-bot", level="beginner")
    assert not table_of(room).playing
