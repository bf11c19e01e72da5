import pytest

from accounts.guests import create_guest
from games.models import Match
from games.refusals import Code
from games.table import changing
from tests.support.scenes import ask, client_of, make_absent, play_out, start_match, table_of, waiting_room


@pytest.fixture
def room(people):
    return start_match([*people[:2], None], max_deals=1)


def page_of(room, user):
    return client_of(user).get(room.get_absolute_url()).text


def play_again(room):
    for seat in table_of(room).holders:
        ask(room, seat.user, "ready", on=True)
    play_out(room)


def tally(room):
    return sorted((standing.name, standing.matches) for standing in table_of(room).tally)


def test_the_host_can_replace_a_bot_after_the_others_have_asked_to_play_again(room, people):
    play_out(room)
    assert ['data-testid="set-up"' in page_of(room, person) for person in people[:2]] == [True, False]
    ask(room, people[1], "ready", on=True)
    ask(room, people[0], "ready", on=False)
    assert 'data-testid="change-rules"' in page_of(room, people[0])
    assert ask(room, people[0], "remove", occupant=table_of(room).seats[2].pk)["done"]
    assert Match.objects.count() == 1


def test_a_locked_room_seats_no_spectator_and_its_host_can_remove_one(people):
    room, watcher = waiting_room(people[:1]), client_of(people[1])
    watcher.post(room.get_absolute_url(), {"intent": "watch"})
    ask(room, people[0], "lock", on=True)
    assert ask(room, people[1], "sit")["code"] == Code.ROOM_LOCKED
    assert 'data-testid="sit"' not in page_of(room, people[1])
    place = table_of(room).visitors[0].pk
    assert f'data-action="remove-spectator" data-occupant="{place}"' in page_of(room, people[0])
    assert ask(room, people[1], "remove-spectator", occupant=place)["code"] == Code.NOT_HOST
    assert ask(room, people[0], "remove-spectator", occupant=place)["done"]
    assert ask(room, people[0], "remove-spectator", occupant=place)["code"] == Code.STALE
    assert table_of(room).member(people[1].pk) is None


def test_the_waiting_room_says_how_to_swap_seats(people):
    for pick_seats in (False, True):
        page = page_of(waiting_room(people[:1], players=4, pick_seats=pick_seats), people[0])
        assert ('data-testid="swap-hint"' in page, 'data-testid="move"' in page) == (
            not pick_seats,
            pick_seats,
        )


def test_a_refused_request_for_a_seat_is_explained(room, people):
    make_absent(room, 1, 61)
    client_of(people[2]).post(room.get_absolute_url(), {"intent": "1"})
    assert "You did not get the seat" not in page_of(room, people[2])
    ask(room, people[0], "vote", vote=table_of(room).vote.pk, agree=False)
    assert "You did not get the seat" in page_of(room, people[2])


def test_the_tally_keeps_one_row_for_someone_who_came_back_as_a_new_guest(room, people):
    play_out(room)
    for person in people[:2]:
        ask(room, person, "ready", on=True)
    make_absent(room, 1, 61)
    client_of(create_guest("老周")).post(room.get_absolute_url(), {"intent": "1"})
    ask(room, people[0], "vote", vote=table_of(room).vote.pk, agree=True)
    assert table_of(room).seat_of(people[1].pk) is None
    play_out(room)
    assert tally(room) == [("", 2), ("二姨", 2), ("老周", 2)]


def test_the_tally_keeps_one_row_for_a_bot_that_changed_seats(room, people):
    play_out(room)
    with changing(room.pk) as table:
        table.room.pick_seats = True
    assert ask(room, people[0], "move", seat=2)["done"]
    play_again(room)
    assert tally(room) == [("", 2), ("二姨", 2), ("老周", 2)]


def test_a_nickname_changed_in_play_reaches_the_next_match(room, people):
    client_of(people[1]).post("/accounts/profile/", {"nickname": "周叔"})
    assert table_of(room).seats[1].name == "老周"
    play_out(room)
    play_again(room)
    assert tally(room) == [("", 2), ("二姨", 2), ("周叔", 2)]
