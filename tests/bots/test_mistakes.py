import pytest
from django.utils import translation

from games.engine import parse_cards
from games.teacher.mistakes import Fault, mistake_in, plain_blunder
from games.teacher.words import describe
from tests.bots.positions import view_after

LONG = "6D 6C 7D 7C 8D 9D 9C JD JC QD AD AC"
FOUR = ["9S 6S 7S", "5D 6H 7H", "QS QH QD QC KS JS 8S", "5C 6C 7C"]
# The hands, the moves so far, the move, a better one, and the words.
CASES = {
    Fault.MISSED_GOING_OUT: (["8S 8H", "5D 6D"], [], "8S", "8S 8H", "You can go out"),
    Fault.POORER_REPLY: (["5D", "KS 8S"], ["5D"], "8S", "KS", "another reply earns more"),
    Fault.BREAKS_SHAPE: (["9S 9S 9S 6H", "5D 6D"], [], "9S", "6H", "splits your Tongzi"),
    Fault.BEATS_PARTNER: (FOUR, ["9S", "pass"], "QS QH QD QC", "pass", "partner is winning"),
    Fault.FEEDS_LAST_CARD: (["6S 9S 9H", "8D"], [], "6S", "9S 9H", "one card left"),
    Fault.LETS_POINTS_GO: (["KS KH 6S", "AS AH 7S"], ["KS KH"], "pass", "AS AH", "leaves 20 points"),
    Fault.LETS_THEM_LEAD: (["8S 6S", "AS 7S"], ["8S"], "pass", "AS", "nearly out"),
    Fault.ADDS_NO_POINTS: (FOUR, ["9S", "pass"], "pass", "KS", "add points"),
    Fault.GIVES_UP_LEAD: ([LONG, "AS 7S"], ["8D"], "pass", "AS", "fight for the lead"),
    Fault.MISSES_BONUS: (["AS AS AS 6S", "7D 8D"], [], "6S", "AS AS AS", "bonus of 200"),
    Fault.LEADS_BIG_SHAPE: (["9S 9H 9D 9C 6S", "7D 8D"], [], "9S 9H 9D 9C", "6S", "your Bomb on a lead"),
    Fault.BIG_FOR_LITTLE: (["5S 6S", "9S 9H 9D 9C 7S"], ["5S"], "9S 9H 9D 9C", "7S", "holds 5 points"),
    Fault.OVERPAYS: (["6S 7S", "8S AS"], ["6S"], "AS", "8S", "lower play beats it too"),
    Fault.RISKS_POINTS: (["10S JS", "7D 8D"], [], "10S", "JS", "puts 10 points"),
    Fault.FEWER_KICKERS: (["9S 9H 9D 6S AS", "7D 8D"], [], "9S 9H 9D", "9S 9H 9D 6S", "as kickers"),
    Fault.SPLITS_RANK: (["7S 7H 9S", "7D 8D"], [], "7S", "9S", "rest of your 7 cards"),
    Fault.EASIER_TO_BEAT: (["6S 7S", "8S AS"], ["6S"], "8S", "AS", "harder to beat"),
    Fault.SPENDS_HIGH_CARDS: (["6S AS", "7D 8D"], [], "AS", "6S", "still hold lower ones"),
    Fault.SPENDS_CARDS: (["6S 7S", "8S AS"], ["6S"], "AS", "pass", "kept for a later trick"),
    Fault.SHEDS_FEWER: (["6S 9S 9H", "7D 8D"], [], "6S", "9S 9H", "more cards at once"),
    Fault.OTHER: (["6S 9S", "7D 8D"], [], "6S", "9S", "another move does better"),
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
    ],
)
def test_only_a_plain_fault_is_a_blunder(hands, moves, played, fault):
    blunder = plain_blunder(view_after(hands, *moves), cards(played))
    assert (blunder and blunder.fault) == fault
