"""Positions in which any club player knows what to do."""

import pytest

from games.engine import MODES, card_points, parse_cards
from tests.bots.positions import move_of, view_after

pytestmark = pytest.mark.slow

JUNK = ["6D 7C 8H 9S JD QC AH", "6C 7H 8S 9D JC QH AS", "6H 7S 8D 9C JH QS AD"]

each_level = pytest.mark.parametrize("level", ["normal", "hard"])
each_mode = pytest.mark.parametrize("mode", MODES)


@each_level
@each_mode
@pytest.mark.parametrize("led", ["2S", "2S 2H", "AC AC", "QD QD QH QS", "5S 5H"])
@pytest.mark.parametrize("held", ["KS KH KC KD", "2C 2C 2D 2D", "JS JS JS"])
def test_no_bombing_a_partner_without_a_reason(level, mode, led, held):
    hands = [f"{led} {JUNK[0]}", JUNK[1], f"{held} 6S 7D 8C 9H", JUNK[2]]
    assert len(parse_cards(move_of(level, view_after(hands, led, "pass", mode=mode)))) <= 2


@each_level
@each_mode
@pytest.mark.parametrize("pair", ["", "JS JH"])
def test_no_tongzi_is_broken_up_for_a_pair(level, mode, pair):
    view = view_after([f"7D 7D {JUNK[0]}", f"9H 9H 9H 5C 6S QD {pair}"], "7D 7D", mode=mode)
    assert move_of(level, view).count("9H") in (0, 3)


@each_level
@each_mode
@pytest.mark.parametrize("others", [["8C", JUNK[0]], [JUNK[0], "8C"], ["8C", JUNK[0], JUNK[1]]])
@pytest.mark.parametrize(
    ("hand", "sound"),
    [
        ("5S 9H 9H", ["9H 9H"]),
        ("6S 7D JS JS", ["JS JS"]),
        ("6S 9H 2S", ["2S"]),
        ("5S 6S 7D 7D QD QD", ["7D 7D", "QD QD"]),
    ],
)
def test_no_low_single_is_led_to_an_opponent_with_one_card(level, mode, others, hand, sound):
    assert move_of(level, view_after([hand, *others], mode=mode)) in sound


@each_level
@each_mode
@pytest.mark.parametrize(("hand", "right"), [("6S 9H 2S", "9H"), ("6S 7D JS JS", "7D")])
def test_a_high_card_is_kept_for_the_last_trick_where_that_risks_nothing(level, mode, hand, right):
    """Two singles must be led in any case. If the higher lets the opponent out, a 10 or a K can be caught."""
    assert move_of(level, view_after([hand, "8C"], mode=mode)) == right


@each_level
@each_mode
@pytest.mark.parametrize("others", [["2C 2S"], ["2C 2S", "AS"], ["2C 2S", JUNK[0], "AS AH"]])
@pytest.mark.parametrize("hand", ["7S 7H 7C 8S 8H 8C QS QH KS KH", "9S 9H 10S 10H JS JH QS QH KS KH"])
def test_a_sure_way_out_is_taken_at_once(level, mode, others, hand):
    assert sorted(move_of(level, view_after([hand, *others], mode=mode)).split()) == sorted(hand.split())


@each_level
def test_a_rich_trick_is_worth_a_bomb(level):
    view = view_after([f"KH KD KC 10S 10H {JUNK[0]}", "QS QH QC QD 6S 8C"], "KH KD KC 10S 10H")
    assert move_of(level, view) == "QD QC QH QS"


@each_level
@each_mode
def test_a_pair_is_led_to_a_lone_opponent_with_one_card(level, mode):
    assert move_of(level, view_after(["5S 9H 9H", "8C"], mode=mode)) == "9H 9H"


@each_level
def test_the_last_reply_cashes_a_bonus(level):
    view = view_after(["6S", "7S 9H 9H 9H 9H QD"], "6S", mode="happy_xi")
    assert move_of(level, view) == "9H 9H 9H 9H"


def test_normal_cashes_its_bonuses_before_an_opponent_goes_out():
    view = view_after(["6S 8C 9H 9H 9H 9H JD JD JD JD", "7S 7D"], mode="happy_xi")
    assert move_of("normal", view) == "9H 9H 9H 9H"


def test_normal_sheds_junk_as_kickers():
    assert move_of("normal", view_after(["6S 7D 7H 7C 9H 2S AC AC", JUNK[0]])) == "6S 7D 7C 7H 9H"


def test_normal_feeds_points_to_a_partner_who_is_winning():
    hands = [f"5S 5H 5C {JUNK[0]}", JUNK[1], "AC AC AD 10S KS 6S 7D 8C", JUNK[2]]
    assert card_points(parse_cards(move_of("normal", view_after(hands, "5S 5H 5C", "pass")))) == 20


def test_normal_blocks_a_player_who_is_nearly_out():
    assert move_of("normal", view_after([JUNK[0], "7S 9H 2S", "QD"], "6D")) == "2S"


def test_normal_leads_low_to_a_partner_with_one_card():
    assert move_of("normal", view_after(["6S 8C 8C 9H 9H", JUNK[0], "QD", JUNK[1]])) == "6S"


@pytest.mark.parametrize(
    ("lead", "mine", "last", "move"),
    [
        ("6S", "7H 8H KS 2S 9D 9C", "QD", "2S"),
        ("6S", "5H 5D 2S 2H 9D 9C", "QD", "2H"),
        ("6S", "5H 7D 9H 9S 9D 9C", "QD", "9D 9C 9H 9S"),
        ("6S 6H", "7H 7D AS AH 9D 5H", "QD QC", "AH AS"),
        ("BJ", "5H 7D 9H 9S 9D 9C", "QD", "pass"),
    ],
)
def test_normal_raises_a_partners_low_lead_ahead_of_an_opponents_last_cards(lead, mine, last, move):
    hands = [f"{lead} 8S 8D JS JH QS QH", "5C 7C 8C 8C 10C 10D JC", mine, last]
    assert move_of("normal", view_after(hands, lead, "pass", mode="four_decks")) == move
