"""The regional options: their sets, their scoring, and how they are written down."""

from dataclasses import asdict, replace
from random import Random

import pytest

from games.engine import MODES, BadInput, Match, Rules, bonus_for, parse_cards, read_play
from games.engine.record import write_record
from games.engine.rules import DEFAULTS, SWITCHES
from tests.engine import brute_force
from tests.engine.tables import STANDARD_RULES, random_rules, rules_id, shuffled_hands
from tests.engine.test_self_play import random_move

FOUR_DECKS = {
    "dizha": False,
    "suit_order": False,
    "kickers": False,
    "high_runs": True,
    "xi_accumulates": True,
}


@pytest.mark.parametrize(
    ("mode", "players", "options"),
    [
        ("three_decks", 3, {}),
        ("three_decks", 4, {"place_unit": 60}),
        ("four_decks", 2, FOUR_DECKS),
        ("four_decks", 4, FOUR_DECKS),
        ("happy_xi", 2, {"dizha": False, "tongzi_bonus": True}),
        ("happy_xi", 4, {"dizha": False, "tongzi_bonus": True, "place_unit": 60}),
    ],
)
def test_the_regional_sets(mode, players, options):
    assert Rules.regional(mode, players) == Rules(mode, players, **options)
    assert Rules.regional(mode, players, dizha=True) == Rules(mode, players, **options | {"dizha": True})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cap": None}, "endless"),
        ({"cap": 0, "max_deals": 2}, "out_of_range"),
        ({"place_unit": 65}, "not_in_tens"),
        ({"place_unit": 210}, "out_of_range"),
        ({"place_unit": None}, "out_of_range"),
        ({"tongzi_from": 5}, "not_a_choice"),
        ({"tongzi_from": ["K"]}, "not_a_choice"),
        ({"tongzi_from": "Q"}, "not_a_choice"),
        ({"dizha": 1}, "not_a_switch"),
    ],
)
def test_a_bad_value_is_refused(options, cause):
    with pytest.raises(BadInput) as refusal:
        Rules("four_decks", 4, **options)
    assert refusal.value.cause == cause
    assert next(iter(options)) in str(refusal.value)


@pytest.mark.parametrize("mode", MODES)
def test_every_option_is_written(mode):
    rules = Rules(mode, 4, dizha=False)
    written = write_record(rules.written(), [], 0, [], False)["rules"]
    assert (written, Rules(**written)) == (asdict(rules), rules)


def test_with_no_cap_only_the_deals_end_the_match():
    match = Match.new(Rules("three_decks", 4, cap=None, max_deals=14, place_unit=200))
    for _ in range(14):
        assert match.status == "in_progress"
        match = match.deal(map(parse_cards, ["6S", "7D 8D", "9D", "7H 8H"]))
        for cards in ("6S", "", "9D", "", ""):
            match = match.play(match.to_move, parse_cards(cards))
    assert (match.status, match.report()["score"]) == ("finished", [5600, -5600])


def test_a_beaten_tongzi_earns_nothing_where_xi_add_up():
    match = Match.new(Rules("happy_xi", 2, tongzi_bonus=True, xi_accumulates=True))
    match = match.deal(map(parse_cards, ["AS AS AS 7S 7S 7S 7S 6D", "6S 6S 6S 6S 8D"]))
    for cards in ("AS AS AS", "6S 6S 6S 6S", "7S 7S 7S 7S"):
        match = match.play(match.to_move, parse_cards(cards))
    assert match.view(None).trick_bonus == 800
    assert match.play(1, ()).report()["bonus"] == [800, 0]


@pytest.mark.parametrize("seed", range(40))
def test_bonuses_agree_with_a_literal_reading(seed):
    rules = random_rules(Random(seed))
    for card in set(rules.deck):
        for size in range(3, rules.copies + 1):
            cards = (card,) * size
            expected = brute_force.bonus(rules, brute_force.judge(rules, cards))
            assert bonus_for(rules, read_play(rules, cards)) == expected, cards


@pytest.mark.parametrize("rules", STANDARD_RULES, ids=rules_id)
def test_an_idle_option_changes_nothing(rules):
    unusual = {name: not DEFAULTS[name] for name in SWITCHES} | {"place_unit": 10, "tongzi_from": "5"}
    reports = []
    for each in rules, replace(rules, **{name: unusual[name] for name in rules.idle_options}):
        rng = Random(1)
        match = Match.new(each).deal(shuffled_hands(each, rng))
        while match.to_move is not None:
            match = match.play(match.to_move, random_move(match.view(match.to_move), rng))
        reports.append(match.sheet())
    assert reports[0] == reports[1]
