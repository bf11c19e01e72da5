import pytest
from django.utils import translation

from games.bots import players
from games.engine import parse_cards
from games.teacher.mistakes import Fault, blunder_in, mistake_in
from games.teacher.words import describe
from tests.bots.positions import view_after

LONG = "6D 6C 7D 7C 8D 9D 9C JD JC QD AD AC"
FOUR = ["9S 6S 7S", "5D 6H 7H", "QS QH QD QC KS JS 8S", "5C 6C 7C"]
# The hands, the moves so far, the move, a better one, and the words.
CASES = {
    Fault.MISSED_GOING_OUT: (["8S 8H", "5D 6D"], [], "8S", "8S 8H", "You can go out"),
    Fault.POORER_REPLY: (["5D", "KS 8S"], ["5D"], "8S", "KS", "earns 5 points, and you can earn 15"),
    Fault.BREAKS_SHAPE: (["9S 9S 9S 6H", "5D 6D"], [], "9S", "6H", "splits your Tongzi"),
    Fault.BEATS_PARTNER: (FOUR, ["9S", "pass"], "QS QH QD QC", "pass", "on top already"),
    Fault.FEEDS_LAST_CARD: (["6S 9S 9H", "8D"], [], "6S", "9S 9H", "one card left"),
    Fault.LETS_POINTS_GO: (["KS KH 6S", "AS AH 7S"], ["KS KH"], "pass", "AS AH", "leaves 20 points"),
    Fault.LETS_THEM_LEAD: (["8S 6S", "AS 7S"], ["8S"], "pass", "AS", "only 1 left"),
    Fault.ADDS_NO_POINTS: (FOUR, ["9S", "pass"], "pass", "KS", "add 10 points"),
    Fault.MISSES_BONUS: (["AS AS AS 6S", "7D 8D"], [], "6S", "AS AS AS", "bonus of 200"),
    Fault.BIG_FOR_LITTLE: (["5S 6S", "9S 9H 9D 9C 7S"], ["5S"], "9S 9H 9D 9C", "7S", "holds 5 points"),
    Fault.OVERPAYS: (["6S 7S", "8S AS"], ["6S"], "AS", "8S", "lower play beats it too"),
    Fault.RISKS_POINTS: (["10S JS", "7D 8D"], [], "10S", "JS", "puts 10 points"),
    Fault.FEWER_KICKERS: (["9S 9H 9D 6S AS 2S", "7D 8D"], [], "9S 9H 9D", "9S 9H 9D 6S", "carry 1 more"),
    Fault.SPLITS_RANK: (["7S 7H 9S", "7D 8D"], [], "7S", "9S", "1 of your 7 cards"),
    Fault.SHEDS_FEWER: (["6S 9S 9H", "7D 8D"], [], "6S", "9S 9H", "sheds 1 more"),
    Fault.OTHER: (["6S 9S", "7D 8D"], [], "6S", "9S", ""),
}


def cards(text):
    return () if text == "pass" else parse_cards(text)


@pytest.mark.parametrize("fault", Fault)
def test_each_fault_is_named_where_it_is_true(fault):
    hands, moves, played, better, words = CASES[fault]
    mistake = mistake_in(view_after(hands, *moves), cards(played), cards(better))
    assert mistake.fault is fault
    with translation.override("en"):
        assert words in describe(mistake)


@pytest.mark.parametrize(
    ("hands", "moves", "played", "fault"),
    [
        (["9S 9S 9S 6H 7H JD", "5D 6D"], [], "9S", Fault.BREAKS_SHAPE),
        (FOUR, ["9S", "pass"], "QS QH QD QC", Fault.BEATS_PARTNER),
        (
            ["10S 10H KS KH QS QH JS JH 6S", "9S 9H 9D 9C 7S"],
            ["10S 10H JS JH QS QH KS KH"],
            "pass",
            Fault.LETS_POINTS_GO,
        ),
        ([f"9S 9S 9S {LONG}", "5D 6D"], [], "QD", None),
        (["6S 7S", "8S AS 9D"], ["6S"], "AS", None),
        # The lessons' own wrong moves.
        (["7S 6C 7D 9S", "6D 8S 8H 8C 8D JH"], ["7S"], "8S 8H 8C 8D", Fault.BIG_FOR_LITTLE),
        (["8S 8H 8C 8D 6C 7D", "6D 7S 9H 9H 9H JH"], ["8S 8H 8C 8D"], "9H 9H 9H", None),
        (["AS 7H 9D", "6S 8H JC", "7D 9C 2H", "10S 6C 8D"], ["AS", "pass"], "2H", Fault.BEATS_PARTNER),
    ],
)
def test_only_breaking_a_rule_of_thumb_is_a_blunder(hands, moves, played, fault):
    view = view_after(hands, *moves)
    blunder = blunder_in(view, cards(played), players.normal(view))
    assert (blunder and blunder.fault) == fault


def test_a_tongzi_with_no_bonus_on_an_empty_trick_is_a_blunder_even_where_a_bomb_is_advised():
    view = view_after(["6S 6H 6C 6D 7D 9D", "8S 8H 8C 8D 10S 10S 10S JH"], "6S 6H 6C 6D", mode="happy_xi")
    for advised in ("pass", "8S 8H 8C 8D"):
        assert blunder_in(view, cards("10S 10S 10S"), cards(advised)).fault is Fault.BIG_FOR_LITTLE
    assert blunder_in(view, cards("8S 8H 8C 8D"), cards("8S 8H 8C 8D")) is None
