"""All that follows from an option's one declaration."""

import re
from dataclasses import replace

import pytest
from django.utils import translation

from games.arena import command as arena
from games.engine import Rules, command
from games.engine.rules import DEFAULTS, OPTIONS, SWITCHES
from games.models import Match, Room
from games.table.store import loading
from games.words import option_chips
from tests.engine.tables import HOUSE_RULES
from tests.support import api
from tests.support.scenes import client_of, start_match

GAMES = [Rules(mode, 4) for mode in OPTIONS["mode"].choices]


def unusual(name):
    """A game in which the option has an effect, with it away from its default."""
    option = OPTIONS[name]
    values = option.limits or option.choices or (True, False)
    value = next(each for each in values if each != option.default)
    game = next(rules for rules in GAMES if name not in rules.idle_options)
    return game, replace(game, **{name: value})


@pytest.mark.parametrize("name", DEFAULTS)
def test_an_option_is_on_the_form_in_the_chips_and_in_the_referees_heading(database, name):
    usual, changed = unusual(name)
    assert f'name="{name}"' in client_of(None).get("/rooms/new/").text
    with translation.override("en"):
        assert option_chips(changed.written()) != option_chips(usual.written())
    for words in (command.ENGLISH, command.CHINESE):
        assert command._heading(changed, words) != command._heading(usual, words)


def test_every_option_has_a_flag_in_the_arena(capsys):
    with pytest.raises(SystemExit, match="0"):
        arena.main(["--help"])
    flags = set(re.findall(r"--(?:no-)?([a-z-]+)", capsys.readouterr().out))
    assert {name.replace("_", "-") for name in OPTIONS} <= flags


def test_what_was_stored_before_an_option_came_needs_no_migration(people):
    program = api.bot("robo")
    room, newest = start_match([people[0], program.user]), list(OPTIONS)[-1]
    older = {name: value for name, value in room.rules.items() if name != newest}
    for model in (Room, Match):
        model.objects.update(rules=older)
    loading.forget(room.pk)

    for path in (room.get_absolute_url(), f"/rules/?room={room.number}", "/history/"):
        assert client_of(people[0]).get(path).status_code == 200
    assert program.get(f"rooms/{room.number}").json()["rules"][newest] == DEFAULTS[newest]
    assert program.get("me/matches").json()["matches"][0]["rules"][newest] == DEFAULTS[newest]


@pytest.mark.parametrize("name", SWITCHES)
def test_a_switch_is_thrown_in_the_rules_that_tests_play_by(name):
    assert any(getattr(rules, name) != DEFAULTS[name] for rules in HOUSE_RULES)
