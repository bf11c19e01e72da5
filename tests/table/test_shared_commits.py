import math
from unittest import mock

import pytest
from django.db import Error, IntegrityError, OperationalError, transaction

from games.actions import Done, Play, Report, perform
from games.engine import parse_cards
from games.models import Move, Room
from games.table import Code
from games.table.store import loading, notify, writing
from games.web.socket import commands
from games.web.socket.commands import Queued, store_moves
from tests.support.scenes import start_match, table_of

HANDS = ["5S 6S 6H 6D 6C", "7D 8D"]


@pytest.fixture
def rooms(people):
    return [start_match(people[:2], HANDS) for _room in range(3)]


def queued(room, cards, **fields):
    table = table_of(room)
    return Queued(room.pk, table.seats[0].user_id, Play(table.turn, parse_cards(cards), **fields), math.inf)


def stored_in():
    return set(Move.objects.values_list("match__room", flat=True))


def revisions(rooms):
    stored = [Room.objects.get(pk=room.pk).revision for room in rooms]
    assert [loading.remembered(room.pk).room.revision for room in rooms] == stored
    return stored


def test_a_refusal_undoes_only_its_own_move(rooms):
    first, second, third = rooms
    before = revisions(rooms)
    outcomes = store_moves([queued(third, "5S"), queued(first, "6S", careful=True), queued(second, "5S 6S")])
    assert [outcomes[0], outcomes[1].code, outcomes[2].code] == [Done(), Code.BREAKS_SHAPE, Code.NOT_A_SHAPE]
    assert stored_in() == {third.pk}
    assert revisions(rooms) == [before[0], before[1], before[2] + 1]


def failing_last(fault):
    real, calls = writing.save_changes, iter([None, None, fault])

    def save_changes(before, after):
        real(before, after)
        if failure := next(calls):
            raise failure

    return mock.patch.object(writing, "save_changes", save_changes)


@pytest.mark.parametrize("fault", [ZeroDivisionError(), IntegrityError()])
def test_a_fault_in_one_move_costs_the_others_nothing(rooms, fault):
    with failing_last(fault):
        assert store_moves([queued(room, "5S") for room in rooms]) == [Done(), Done(), fault]
    assert stored_in() == {rooms[0].pk, rooms[1].pk}


def test_when_the_database_fails_nothing_is_stored_remembered_or_announced(rooms):
    before, moves = revisions(rooms), [queued(room, "5S") for room in rooms]
    with (
        failing_last(OperationalError("disk full")),
        mock.patch.object(notify, "room_changed") as announce,
        pytest.raises(OperationalError),
    ):
        store_moves(moves)
    assert (stored_in(), revisions(rooms), announce.call_count) == (set(), before, 0)


def test_a_transaction_that_django_would_roll_back_in_silence_acknowledges_nothing(rooms):
    moves = [queued(room, "5S") for room in rooms]

    def attempt_and_break(move):
        transaction.set_rollback(True)
        return Done()

    with mock.patch.object(commands, "_attempt", attempt_and_break), pytest.raises(Error):
        store_moves(moves)


def test_a_move_that_waited_too_long_is_refused(rooms):
    (outcome,) = store_moves([queued(rooms[0], "5S")._replace(until=0)])
    assert (outcome.code, stored_in()) == (Code.NOT_SAVED, set())


def test_the_door_itself_turns_an_outsider_away(rooms, people):
    assert perform(rooms[0].pk, people[4].pk, Report(1)).code == Code.NO_SEAT
