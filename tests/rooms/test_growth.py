from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from games import tasks
from games.history import uploads
from games.models import Message, Upload, Visitor
from games.refusals import Code
from games.table import changing, seats, upkeep
from games.table.actions import Watch, seating
from games.table.store import reading
from tests.support.scenes import (
    ask,
    client_of,
    later,
    pass_time,
    refused,
    start_match,
    table_of,
    waiting_room,
)


def watch(room, person):
    with changing(room.pk) as table:
        Watch().apply(table, person.pk)


def watchers(room):
    return [visitor.name for visitor in table_of(room).visitors]


def test_a_spectator_stays_for_as_long_as_their_page_is_heard(people):
    room = start_match(people[:2], turn_seconds=0)
    for person in people[2:4]:
        watch(room, person)
    with changing(room.pk) as table:
        seats.add_visitor(table, people[4].pk, "被请走的", removed=True)
    with later(200):
        client_of(people[2]).get(f"{room.get_absolute_url()}poll/")
    assert pass_time(290) == []
    assert pass_time(310) == ["mark_away"]
    assert watchers(room) == ["小林", "被请走的"]


def test_in_a_full_room_a_silent_spectator_gives_way_at_once(people, monkeypatch):
    monkeypatch.setattr(seating, "MOST_SPECTATORS", 1)
    room = start_match(people[:2], turn_seconds=0)
    with changing(room.pk) as table:
        seats.add_visitor(table, people[4].pk, "被请走的", removed=True)
    watch(room, people[2])
    with refused(Code.SPECTATORS_FULL):
        watch(room, people[3])
    Visitor.objects.update(seen_at=timezone.now() - timedelta(seconds=21))
    watch(room, people[3])
    assert watchers(room) == ["被请走的", "大伯"]


def test_a_closed_rooms_chat_goes_after_a_week_and_what_was_reported_after_three_months(people):
    closed, still_open = waiting_room(people[:1]), waiting_room(people[:1])
    for room, text in ((closed, "plain"), (closed, "reported"), (still_open, "open")):
        ask(room, people[0], "say", text=text)
    Message.objects.filter(text="reported").update(reported=True)
    with changing(closed.pk) as table:
        upkeep.close(table)

    def kept_after(days):
        with later(days * 86400):
            tasks.clean_up()
        return list(Message.objects.order_by("id").values_list("text", flat=True))

    assert [kept_after(days) for days in (6, 8, 91)] == [
        ["plain", "reported", "open"],
        ["reported", "open"],
        ["open"],
    ]


def test_expired_sessions_are_cleared_away(people):
    for person in people[:2]:
        client_of(person)
    Session.objects.filter(pk=Session.objects.first().pk).update(expire_date=timezone.now())
    tasks.clean_up()
    assert Session.objects.count() == 1


def test_old_uploads_are_cleared_away(database):
    old, new = (Upload.objects.create(key=key, record="{}") for key in ("old", "new"))
    Upload.objects.filter(pk=old.pk).update(at=timezone.now() - uploads.KEPT)
    tasks.clean_up()
    assert list(Upload.objects.all()) == [new]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's machine")
def test_reading_the_chat_is_no_more_work_when_it_is_long(people):
    room = waiting_room(people[:1])

    def steps_with(more):
        Message.objects.bulk_create(Message(room=room, user=people[0], text="好") for _line in range(more))
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        assert len(reading.read_chat(room.pk)) == reading.CHAT_LINES
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    assert 2 * steps_with(50) > steps_with(5000)
