"""Whoever adds an option to `Rules` learns here which other places need it."""

from dataclasses import MISSING, fields

import pytest
from django.utils import translation

from games.engine import Rules
from games.referee_words import referee_words
from games.web.rule_wording import OPTION_LABELS
from tests.engine.tables import HOUSE_RULES
from tests.support.scenes import client_of

OPTIONS = {option.name: option.default for option in fields(Rules) if option.default is not MISSING}


@pytest.mark.parametrize("name", OPTIONS)
def test_an_option_is_on_the_form_and_the_referee_has_words_for_it(database, name):
    assert f'name="{name}"' in client_of(None).get("/rooms/new/").text
    assert name in OPTION_LABELS
    assert name in referee_words(translation).options


@pytest.mark.parametrize("name", [name for name, default in OPTIONS.items() if isinstance(default, bool)])
def test_a_switch_is_thrown_in_the_rules_that_tests_play_by(name):
    assert any(getattr(rules, name) != OPTIONS[name] for rules in HOUSE_RULES)
