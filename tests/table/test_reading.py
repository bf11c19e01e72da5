from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Message
from games.table import changing, matches
from games.table.store import loading, reading
from tests.support.scenes import ask, play, quick_match, start_match, table_of, waiting_room

HANDS = ["5S 6S 9D", "7D 8D 8C"]


def contents(table):
    rows = [{**vars(row), "_state": None} for row in (*table.changeable_rows(), *table.players)]
    return rows, table.game, table.chat, table.tally


def test_tables_that_are_read_together_are_each_as_they_were_stored(people):
    waiting, finished = waiting_room(people[:1]), quick_match(people[:3]).room
    voting, moved = start_match(people[:2], HANDS), start_match(people[2:4], HANDS)
    second_deal = start_match(people[1:3], ["5S", "7D 8D"])
    play(moved, "5S", "7D")
    play(second_deal, "5S", "7D")
    with changing(second_deal.pk) as table:
        matches.deal(table)
    ask(voting, people[0], "propose", kind="dissolve")
    ask(moved, people[2], "say", text="快点")
    stored = {room.pk: contents(table_of(room)) for room in (waiting, finished, voting, moved, second_deal)}
    assert {pk: contents(table) for pk, table in reading.read_tables(stored, {}).items()} == stored


def test_each_room_has_its_own_latest_chat(people):
    rooms = [waiting_room([person]) for person in people[:2]]
    for number in range(reading.CHAT_LINES + 5):
        for room in rooms:
            Message.objects.create(room=room, user=people[0], name="二姨", text=f"{room.pk}:{number}")
    for pk, table in reading.read_tables([room.pk for room in rooms], {}).items():
        assert [line.text for line in table.chat] == [f"{pk}:{5 + at}" for at in range(reading.CHAT_LINES)]


def test_a_table_that_fell_behind_catches_up_beside_one_never_seen(people):
    behind, unseen = (start_match(people[:2], HANDS) for _ in range(2))
    play(behind, "5S")
    known = {behind.pk: table_of(behind)}
    play(behind, "7D", "9D")
    play(unseen, "6S")
    tables = reading.read_tables([behind.pk, unseen.pk], known)
    assert [tables[room.pk].game for room in (behind, unseen)] == [
        table_of(behind).game,
        table_of(unseen).game,
    ]


def test_many_tables_take_no_more_queries_than_one(people):
    rooms = [start_match(people[:2], HANDS) for _ in range(5)]
    for room in rooms:
        play(room, "5S")

    def queries(wanted):
        loading._tables.clear()
        with CaptureQueriesContext(connection) as captured:
            assert len(loading.current_of(room.pk for room in wanted)) == len(wanted)
        return len(captured)

    assert queries(rooms) == queries(rooms[:1])
