from importlib import import_module

import pytest
from django.apps import apps

from games.models import Match, Room
from games.table import Code, Refused, changing
from games.table.store import loading
from tests.support.scenes import ask, quick_match, start_match, table_of, waiting_room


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


def test_what_an_earlier_release_stored_gets_every_option_and_no_easy_seat(people):
    migration = import_module("games.migrations.0010_every_option_and_no_easy_seats")
    finished = quick_match([people[0], "easy"])
    waiting, playing = waiting_room([people[0], "easy"]), start_match([people[0], "easy"], place_unit=60)
    damaged = waiting_room(people[:2])
    for row in (*Room.objects.all(), *Match.objects.all()):
        later = migration.DEFAULTS.items()
        as_stored = {name: value for name, value in row.rules.items() if (name, value) not in later}
        type(row).objects.filter(pk=row.pk).update(rules=as_stored)
    Room.objects.filter(pk=damaged.pk).update(rules=["damaged"])
    migration.write_every_option(apps, None)
    migration.replace_easy(apps, None)
    now = [loading.read(room.pk) for room in (waiting, playing)]
    assert [table.room.rules for table in now] == [waiting.rules, playing.rules]
    assert now[1].match.rules == playing.rules
    assert [now[0].seats[1].bot, now[1].seats[1].bot, now[1].players[1].bot] == ["beginner"] * 3
    assert finished.results.get(index=1).get_bot_display() == "Easy"
    assert Room.objects.get(pk=damaged.pk).rules == ["damaged"]
