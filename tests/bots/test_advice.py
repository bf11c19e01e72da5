"""Advice, and that each of its reasons is true of the position."""

from itertools import product
from random import Random

import pytest
from django.utils import translation

from games.bots import Reason, advise, broken_shape, choose
from games.bots.advice import reason_for
from games.engine import Match, Rules, format_cards, parse_cards, playable, read_play
from games.table.moves import least_move
from games.teacher.mistakes import mistake_in
from games.teacher.words import describe, words_of_advice
from tests.bots import claims
from tests.bots.positions import positions, view_after
from tests.engine.tables import VARIED_RULES, rules_id

pytestmark = pytest.mark.slow

MANY = "5D 5C 7D 7C 9D 9C JD JC"


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_advice_starts_with_normal_s_move_is_legal_and_tells_the_truth(rules):
    for match, view in positions(rules):
        advice = advise(view)
        assert advice[0].cards == tuple(sorted(choose("normal", view, Random(0))))
        assert len({each.cards for each in advice}) == len(advice)
        with translation.override("en"):
            for each in advice:
                claims.check(words_of_advice(each, view), match, each.cards)
            moves = [each.cards for each in advice]
            for worse, better in [*product(moves[1:], moves[:1]), *product(moves[:1], moves[1:])]:
                if words := describe(mistake_in(view, worse, better)):
                    claims.check(words, match, worse, better)


@pytest.mark.parametrize(
    "words",
    [
        "Fight for the 10 points in this trick",
        "That splits your Bomb.",
        "Hard to beat, so you may well lead again",
    ],
)
def test_the_checker_refuses_what_is_false_or_unknown(words):
    match = (
        Match.new(Rules("three_decks", 2))
        .deal(map(parse_cards, ["5S 6S", "8S 8H 8C 9S"]))
        .play(0, parse_cards("5S"))
    )
    with pytest.raises((AssertionError, ValueError)):
        claims.check(words, match, parse_cards("8S"))


def test_a_partner_who_cannot_beat_it_is_not_said_to_be_helped():
    view = view_after(["BJ 9S 9H", MANY, "KS", "6H 7H 8H"], mode="four_decks")
    assert reason_for(view, parse_cards("BJ")) is Reason.SHED


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_a_timeout_breaks_nothing_while_another_play_exists(rules):
    for _match, view in positions(rules):
        if cards := least_move(view):
            plays = [cards, *playable(rules, view.hand, view.to_beat)]
            broken = [broken_shape(rules, view.hand, read_play(rules, each, view.to_beat)) for each in plays]
            assert not broken[0] or all(broken)


@pytest.mark.parametrize(
    ("hand", "played"),
    [("5S 5S 5S 5S 9D KH", "9D"), ("5S 5H 5C 5D 8S 8S 8S", "5D 5C 5H 5S"), ("6S 6H 9D", "6H 6S")],
)
def test_a_timeout_on_my_lead(hand, played):
    assert format_cards(least_move(view_after([hand, "7S"], mode="happy_xi"))) == played


# The hands, the moves so far, a move that is advised, and the words for it.
CASES = {
    Reason.CANNOT_BEAT: (["AS 5S", "6S 7S"], ["AS"], "", "nothing in your hand beats it"),
    Reason.PARTNER_IS_WINNING: (["AS 5S", "6S", "8S 8H 8C 8D 6H", "7S"], ["AS", "pass"], "", "your partner"),
    Reason.FEW_POINTS: (
        [f"KS {MANY}", "8S 8H 8C 8D 6H"],
        ["KS"],
        "",
        "keep your Bomb: the trick holds 10 points",
    ),
    Reason.KEEP_BOMB: (
        [f"KS KH {MANY}", "8S 8S 8S 6H"],
        ["KS KH"],
        "",
        "keep your Tongzi: the trick holds 20",
    ),
    Reason.KEEP_SHAPES: ([f"6S {MANY}", "8S 8H 5S"], ["6S"], "", "splits your cards"),
    Reason.WAIT: ([f"6S {MANY}", "8S 5S"], ["6S"], "", "keep your cards"),
    Reason.GO_OUT: (["8S 8H 8C 8D 5S", MANY], [], "5S 8D 8C 8H 8S", "your last cards"),
    Reason.LAST_TRICK: (["6S", "8S 5S"], ["6S"], "8S", "this takes it"),
    Reason.BREAKS_SHAPE: ([f"6S {MANY}", "8S 8S 8S 5S"], ["6S"], "8S", "cost of your Tongzi"),
    Reason.BONUS: (["KS KS KS 5S 6S 8S", MANY], [], "KS KS KS", "bonus of 100"),
    Reason.ADD_POINTS: (["6S 5S", "6H", "KS 5H", "7S"], ["6S", "pass"], "KS", "adds 10 points"),
    Reason.BEATS_PARTNER: (
        ["AS 5S", "6S", "8S 8H 8C 8D 6H", "7S"],
        ["AS", "pass"],
        "8D 8C 8H 8S",
        "own partner",
    ),
    Reason.BLOCK: (["6S 5S", "8S 5H"], ["6S"], "8S", "only 1 left"),
    Reason.WIN_POINTS: ([f"5S {MANY}", "8S 5H"], ["5S"], "8S", "the 5 points"),
    Reason.TAKE_LEAD: ([f"6S {MANY}", "8S 5H"], ["6S"], "8S", "you lead next"),
    Reason.HELP_PARTNER: (["6S 9S 9H", MANY, "KS", "6H 7H 8H"], [], "6S", "partner has 1 left"),
    Reason.BONUS_NEXT: (["KS KS KS 6D", "7S 8S"], [], "6D", "one play, with a bonus of 100"),
    Reason.LEAD_HIGH: (["6S 2H", "KS"], [], "2H", "none higher"),
    Reason.RISKS_LAST_CARD: (["6S 2H", "KS"], [], "6S", "unseen cards are higher"),
    Reason.TOO_LONG_TO_FOLLOW: (["6S 9S 9H", "KS"], [], "9H 9S", "too few to beat it"),
    Reason.LOWEST: (["6S 9S 9H", MANY], [], "6S", "lowest rank"),
    Reason.SHED: (["6S 9S 9H", MANY], [], "9H 9S", "leaves you 1 in hand"),
}


@pytest.mark.parametrize("reason", Reason)
def test_each_reason_has_its_position_and_its_words(reason):
    hands, moves, cards, english = CASES[reason]
    view = view_after(hands, *moves)
    (advice,) = (each for each in advise(view) if format_cards(each.cards) == cards)
    assert advice.reason == reason
    with translation.override("en"):
        assert english in words_of_advice(advice, view)
    with translation.override("zh-hans"):
        assert not any(letter.islower() for letter in words_of_advice(advice, view))


def test_a_last_reply_says_that_its_point_cards_score():
    view = view_after(["5S 5H 5C", "7S 7H 7C KS 10S 6S 8S"], "5S 5H 5C")
    with translation.override("en"):
        assert words_of_advice(advise(view)[0], view).endswith("with 35 points")


def test_the_first_advice_is_to_let_a_partner_s_play_stand():
    hands, moves, *_rest = CASES[Reason.PARTNER_IS_WINNING]
    assert advise(view_after(hands, *moves))[0] == ((), "partner_is_winning")


def test_there_is_no_advice_out_of_turn():
    assert advise(view_after(["5S", "6S"])._replace(seat=1)) == []
