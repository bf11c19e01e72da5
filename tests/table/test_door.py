from unittest import mock

import pytest
from django.db import OperationalError

from games.engine import parse_cards
from games.models import Move, Room
from games.refusals import Code
from games.table.actions import Play, Report, perform
from games.table.store import loading, notify, writing
from tests.support.scenes import refused, start_match, table_of


@pytest.fixture
def room(people):
    room = start_match(people[:2], ["5S 6S 6H 6D 6C", "7D 8D"])
    revision = Room.objects.get().revision
    with mock.patch.object(notify, "room_changed") as announce:
        yield room
    assert (Move.objects.count(), announce.call_count) == (0, 0)
    assert loading.remembered(room.pk).room.revision == Room.objects.get().revision == revision


def play(room, cards, until=float("inf"), **fields):
    table = table_of(room)
    perform(room.pk, table.seats[0].user_id, Play(table.turn, parse_cards(cards), **fields), until)


def test_a_refusal_that_comes_after_the_move_undoes_it(room):
    with refused(Code.BREAKS_SHAPE):
        play(room, "6S", careful=True)


def test_when_the_database_fails_nothing_is_stored_remembered_or_announced(room):
    with mock.patch.object(writing, "save_changes", side_effect=OperationalError), refused(Code.NOT_SAVED):
        play(room, "5S")


def test_a_move_that_waited_too_long_is_refused(room):
    with refused(Code.NOT_SAVED):
        play(room, "5S", until=0)


def test_the_door_itself_turns_an_outsider_away(room, people):
    with refused(Code.NO_SEAT):
        perform(room.pk, people[4].pk, Report(1))
