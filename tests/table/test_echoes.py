import random
from unittest import mock

import msgpack
import pytest

from games import bots
from games.table import changing, moves
from games.table.store import echoes, loading, notify
from tests.support.scenes import ask, pass_time, play, start_match, table_of

HANDS = ["5S 6S 9D", "7D 8D 8C"]


@pytest.fixture
def announced(people, settings):
    settings.REDIS_URL = "redis://elsewhere"
    with mock.patch.object(notify, "room_changed") as announce:
        yield lambda: msgpack.loads(msgpack.dumps(announce.call_args.args))


def facts(table):
    rows = [{**vars(row), "_state": None} for row in table.changeable_rows()]
    return rows, table.game


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_process_that_hears_a_move_has_what_it_would_have_read(people, announced, players):
    room, dice, heard = start_match(people[:players]), random.Random(players), 0
    while (seat := (before := table_of(room)).game.to_move) is not None:
        with changing(room.pk) as table:
            moves.make_move(table, seat, bots.choose("normal", table.game.view(seat), dice), "person")
        _room, revision, echo = announced()
        assert (echo is None) == (table.game.to_move is None)
        if echo:
            loading._tables[room.pk] = before
            echoes.hear(room.pk, revision, echo)
            assert facts(loading.remembered(room.pk)) == facts(loading.read(room.pk))
            heard += 1
    assert heard == table.match.version - 1 > 0


def test_a_change_that_is_more_than_a_move_has_no_echo(people, announced):
    room = start_match(people[:2], HANDS)
    play(room, "5S")
    assert announced()[2][:2] == [0, "5S"]
    ask(room, people[0], "say", text="快点")
    assert announced()[2] is None
    assert pass_time(61) == ["time_out"]
    assert announced()[2] is None


def test_an_echo_that_comes_twice_or_after_a_gap_is_ignored(people, announced):
    room = start_match(people[:2], HANDS)
    first = table_of(room)
    play(room, "5S", "7D")
    for known in (table_of(room), first):
        loading._tables[room.pk] = known
        echoes.hear(*announced())
        assert loading.remembered(room.pk) is known
