"""What programs outside the project rely on."""

import doctest
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import games.engine
from games.engine import BadInput, IllegalMove, Match, Rules, View, format_cards, parse_cards

ROOT = Path(__file__).parents[2]


def small_match():
    return Match.new(Rules("three_decks", 2)).deal([parse_cards("5S 6S"), parse_cards("7D 8D")])


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("5s th 10c jD", "5S 10H 10C JD"),
        ("♠5 5♠ ♥\ufe0fK A♦\ufe0e", "5S 5S KH AD"),
        ("黑桃5、红桃6，红心7,梅花8 草花9 方块10 方片j", "5S 6H 7H 8C 9C 10D JD"),
        ("小王 大王 lj bj", "LJ BJ LJ BJ"),
        ("１０Ｈ\u3000ｑｓ\t2d\r\n5c\u200b", "10H QS 2D 5C"),
        ("pass", ""),
        (" 不要 ", ""),
        ("过", ""),
    ],
)
def test_cards_are_read_as_people_type_them(typed, written):
    assert format_cards(parse_cards(typed)) == written


@pytest.mark.parametrize("text", ["3S", "4♥", "5", "5X", "1S", "5S6S", "pass 5S", "LJS", None, 5])
def test_other_text_is_refused(text):
    with pytest.raises(BadInput):
        parse_cards(text)


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "five_decks"},
        {"players": 5},
        {"players": "2"},
        {"cap": 99},
        {"cap": 5001},
        {"max_deals": 0},
        {"max_deals": True},
        {"end_reward": 105},
        {"kickers": 1},
    ],
)
def test_rules_out_of_range_are_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Rules(**{"mode": "three_decks", "players": 2} | options)


@pytest.mark.parametrize(
    ("mode", "options", "deck", "hands"),
    [
        ("three_decks", {}, 132, [33, 44, 33]),
        ("four_decks", {}, 184, [44, 44, 46]),
        ("happy_xi", {"jokers": True}, 176, [44, 44, 44]),
        ("three_decks", {"hidden_cards": True, "jokers": True}, 138, [33, 41, 31]),
        ("four_decks", {"hidden_cards": True}, 184, [44, 44, 44]),
        ("happy_xi", {"hidden_cards": True}, 176, [44, 44, 42]),
    ],
)
def test_deck_and_hand_sizes(mode, options, deck, hands):
    all_rules = [Rules(mode, players, **options) for players in (2, 3, 4)]
    assert [(len(rules.deck), rules.hand_size) for rules in all_rules] == [(deck, size) for size in hands]


def test_a_move_out_of_turn_or_after_dissolving_is_refused():
    for match, code in (small_match(), "not_your_turn"), (small_match().dissolve(), "no_deal_in_play"):
        with pytest.raises(IllegalMove) as refusal:
            match.play(1, parse_cards("7D"))
        assert refusal.value.code == code


def test_values_are_immutable_hashable_and_can_be_sent_to_another_process():
    before = small_match()
    match = before.play(0, parse_cards("5S"))
    assert before == small_match()
    for value in match, match.rules, match.view(0), match.view(0).to_beat:
        assert {value} == {pickle.loads(pickle.dumps(value))}
        with pytest.raises(AttributeError):
            setattr(value, value.__match_args__[0], None)


def test_errors_can_be_sent_to_another_process():
    for error in IllegalMove("must_lead"), BadInput("hand_size", count=0, limit=33).at(seat=1):
        assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_the_engine_and_the_bots_load_neither_django_nor_numpy():
    code = "import sys, games.engine, games.bots; print({'django', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.parametrize("page", ["engine.md", "record.md", "bots.md"])
def test_the_examples_in_the_manual_run(page):
    text = (ROOT / "docs" / page).read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted
    assert not result.failed


def test_the_manual_covers_every_public_name_and_view_field():
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("engine.md", "record.md"))
    assert [name for name in (*games.engine.__all__, *View._fields) if f"`{name}" not in text] == []
