import pytest

from games.actions import ChangeOptions
from games.models import Match, Room
from games.table import Code, Refused, changing
from games.table.store import loading
from games.web.pages.rooms.room_form import STANDARD
from tests.support.scenes import ask, client_of, start_match, table_of, waiting_room


def change_in_place(table):
    table.room.series.append([1])
    table.room.rules["cap"] = table.match.rules["cap"] = 700
    table.vote.agreed.append(1)


def json_of(table):
    return table.room.series, table.room.rules["cap"], table.match.rules["cap"], table.vote.agreed


def test_a_change_made_inside_a_json_field_is_stored_or_undone_like_any_other(people):
    room = start_match(people[:3])
    ask(room, people[0], "propose", kind="pause")

    def change_and_refuse():
        with changing(room.pk) as table:
            change_in_place(table)
            raise Refused(Code.STALE)

    with pytest.raises(Refused):
        change_and_refuse()
    assert json_of(table_of(room)) == ([], 600, 600, [0])
    with changing(room.pk) as table:
        change_in_place(table)
    with changing(room.pk) as table:
        table.room.series[0].append(2)
    assert json_of(loading.read(room.pk)) == ([[1, 2]], 700, 700, [0, 1])


def test_a_room_and_a_match_from_before_an_option_existed(people):
    waiting, playing = waiting_room(people[:2]), start_match(people[:2])
    for model in (Room, Match):
        model.objects.update(rules={"mode": "four_decks", "players": 2})
    loading._tables.clear()
    for path in (waiting.get_absolute_url(), playing.get_absolute_url(), "/history/"):
        assert client_of(people[0]).get(path).status_code == 200
    with changing(waiting.pk) as table:
        ChangeOptions({**STANDARD, **table.room.options, "must_beat": True}).apply(table, people[0].pk)
    assert table_of(waiting).room.changed_options == ["must_beat"]
