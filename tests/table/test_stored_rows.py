import pytest

from games.refusals import Code, Refused
from games.table import changing
from games.table.store import loading
from tests.support.scenes import ask, start_match, table_of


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
