from datetime import timedelta

from django.utils import timezone

from accounts.guests import create_guest
from accounts.models import User
from games import engine, tasks
from games.models import Message, Preferences
from tests.support.scenes import (
    ask,
    client_of,
    play,
    quick_match,
    register,
    run_due,
    start_match,
    table_of,
    waiting_room,
)


def test_a_new_nickname_and_avatar_show_in_the_waiting_room(people):
    room = waiting_room(people[:2])
    client_of(people[1]).post("/accounts/profile/", {"nickname": "二姨", "avatar": "🐼"})
    seat = table_of(room).seat_at(1)
    assert (seat.name, seat.avatar) == ("二姨 2", "🐼")


def test_table_preferences_are_kept_with_the_account(people):
    client_of(people[0]).post("/preferences/", {"four_colours": "on"})
    assert (Preferences.of(people[0].pk).four_colours, Preferences.of(people[0].pk).sound) == (True, False)
    assert (
        b"at-table four-colours"
        in client_of(people[0]).get(start_match(people[:2]).get_absolute_url()).content
    )


def test_deleting_an_account_leaves_the_others_history_and_match_whole(people):
    leaver = register("小王", password="xiang-jiang-9")
    past, room = quick_match([people[0], leaver]), start_match([people[0], leaver], ["5S 6S", "7D 8D"])
    ask(room, leaver, "say", text="再见")
    client = client_of(leaver)
    assert b"not your password" in client.post("/accounts/delete/", {"password": "wrong"}).content
    client.post("/accounts/delete/", {"password": "xiang-jiang-9"})
    assert not User.objects.filter(pk=leaver.pk).exists()
    assert not Message.objects.exists()
    record = client_of(people[0]).get(f"{past.get_absolute_url()}record.json").json()
    assert (record["names"], engine.referee(record)["status"]) == (["二姨", "小王"], "finished")
    play(room, "5S")
    assert run_due() == ["play_bot"]
    assert client_of(people[0]).get(room.get_absolute_url()).status_code == 200


def test_only_unused_guests_are_cleaned_up(database):
    days_unseen = {"new": 1, "unused": 8, "played": 300, "long gone": 401}
    guests = {name: create_guest(name) for name in days_unseen}
    quick_match([guests["played"], guests["long gone"]])
    User.objects.filter(pk=register("member").pk).update(last_seen=timezone.now() - timedelta(days=999))
    for name, days in days_unseen.items():
        User.objects.filter(nickname=name).update(last_seen=timezone.now() - timedelta(days=days))
    tasks.clean_up()
    assert {user.name for user in User.objects.all()} == {"new", "played", "member"}
