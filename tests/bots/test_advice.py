"""Advice, and that each of its reasons is true of the position."""

from collections import Counter
from random import Random

import pytest
from django.utils import translation

from games.bots import Reason, advise, broken_shape, choose
from games.engine import Shape, bonus_for, card_points, format_cards, playable, read_play
from games.table.moves import least_move
from games.teacher.words import words_of_advice
from tests.bots.positions import positions, view_after
from tests.engine.tables import VARIED_RULES, rules_id

pytestmark = pytest.mark.slow

MANY = "5D 5C 7D 7C 9D 9C JD JC"


def is_true(reason, match, view, cards):
    """Worked out from the engine, and where it can be, by playing on."""
    rules, seat, hand = view.rules, view.seat, view.hand
    after = match.play(seat, cards)
    play = read_play(rules, cards, view.to_beat) if cards else None
    answers = [read_play(rules, each, view.to_beat) for each in playable(rules, hand, view.to_beat)]
    whole = [each for each in answers if not broken_shape(rules, hand, each)]
    only_bigs = bool(whole) and all(each.strength for each in whole)
    partner = (seat + 2) % 4 if rules.players == 4 else None
    on_partner = view.to_beat is not None and view.table_seat == partner
    on_rival = view.to_beat is not None and not on_partner
    rivals = [size for other, size in enumerate(view.hand_sizes) if size and other not in (seat, partner)]
    held = Counter(card.rank for card in hand)

    def splits(answer):
        low, width = answer.rank - answer.length + 1, {Shape.SINGLE: 1, Shape.TRIPLE: 3, Shape.PLANE: 3}
        width = width.get(answer.shape, 2)
        leaves_some = any(held[rank] > width for rank in range(low, answer.rank + 1))
        return leaves_some or (width > 1 and max(held[low - 1], held[answer.rank + 1]) >= width)

    def taken_trick():
        game = after
        while game.view(None).trick:
            game = game.play(game.to_move, ())
        return game.view(None).tricks[-1], game

    if not cards:
        return {
            Reason.CANNOT_BEAT: not answers,
            Reason.PARTNER_IS_WINNING: on_partner,
            Reason.FEW_POINTS: only_bigs and view.trick_points <= 15 and not bonus_for(rules, view.to_beat),
            Reason.KEEP_BOMB: only_bigs,
            Reason.KEEP_SHAPES: answers and all(splits(each) for each in whole if not each.strength),
            Reason.WAIT: answers,
        }[reason]
    return {
        Reason.GO_OUT: lambda: not after.view(seat).hand,
        Reason.LAST_TRICK: lambda: after.to_move is None and after.view(None).tricks[-1].winner == seat,
        Reason.BREAKS_SHAPE: lambda: broken_shape(rules, hand, play),
        Reason.BONUS: lambda: (
            rules.must_beat
            or taken_trick()[0].bonus == after.view(None).trick_bonus >= bonus_for(rules, play) > 0
        ),
        Reason.ADD_POINTS: lambda: on_partner and card_points(cards) and not play.strength,
        Reason.BEATS_PARTNER: lambda: on_partner,
        Reason.BLOCK: lambda: on_rival and 0 < view.hand_sizes[view.table_seat] <= 4,
        Reason.WIN_POINTS: lambda: on_rival and view.trick_points,
        Reason.TAKE_LEAD: lambda: on_rival and (rules.must_beat or taken_trick()[1].to_move == seat),
        Reason.HELP_PARTNER: lambda: not view.to_beat and view.hand_sizes[partner] == len(cards),
        Reason.BONUS_NEXT: lambda: bonus_for(rules, read_play(rules, after.view(seat).hand)),
        Reason.LEAD_HIGH: lambda: 1 in rivals and play.shape is Shape.SINGLE and play.rank == max(held),
        Reason.RISKS_LAST_CARD: lambda: 1 in rivals and play.shape is Shape.SINGLE and play.rank < max(held),
        Reason.TOO_LONG_TO_FOLLOW: lambda: any(size < min(3, len(cards)) for size in rivals),
        Reason.LOWEST: lambda: not view.to_beat and all(held[rank] >= 3 for rank in held if rank < play.rank),
        Reason.SHED: lambda: len(after.view(seat).hand) == len(hand) - len(cards) > 0,
    }[reason]()


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_advice_starts_with_normal_s_move_is_legal_and_tells_the_truth(rules):
    for match, view in positions(rules):
        advice = advise(view)
        assert advice[0].cards == tuple(sorted(choose("normal", view, Random(0))))
        assert len({each.cards for each in advice}) == len(advice)
        for cards, reason in advice:
            assert is_true(reason, match, view, cards), (reason, cards, view.hand, view.to_beat)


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
    Reason.FEW_POINTS: ([f"KS {MANY}", "8S 8H 8C 8D 6H"], ["KS"], "", "keep your Bomb: only 10 points"),
    Reason.KEEP_BOMB: ([f"KS KH {MANY}", "8S 8S 8S 6H"], ["KS KH"], "", "keep your Tongzi for later"),
    Reason.KEEP_SHAPES: ([f"6S {MANY}", "8S 8H 5S"], ["6S"], "", "rather than split"),
    Reason.WAIT: ([f"6S {MANY}", "8S 5S"], ["6S"], "", "keep your cards"),
    Reason.GO_OUT: (["8S 8H 8C 8D 5S", MANY], [], "5S 8D 8C 8H 8S", "your last cards"),
    Reason.LAST_TRICK: (["6S", "8S 5S"], ["6S"], "8S", "this takes it"),
    Reason.BREAKS_SHAPE: ([f"6S {MANY}", "8S 8S 8S 5S"], ["6S"], "8S", "breaks up your Tongzi"),
    Reason.BONUS: (["KS KS KS 5S 6S 8S", MANY], [], "KS KS KS", "bonus of 100"),
    Reason.ADD_POINTS: (["6S 5S", "6H", "KS 5H", "7S"], ["6S", "pass"], "KS", "add your K"),
    Reason.BEATS_PARTNER: (
        ["AS 5S", "6S", "8S 8H 8C 8D 6H", "7S"],
        ["AS", "pass"],
        "8D 8C 8H 8S",
        "own partner",
    ),
    Reason.BLOCK: (["6S 5S", "8S 5H"], ["6S"], "8S", "nearly out"),
    Reason.WIN_POINTS: ([f"5S {MANY}", "8S 5H"], ["5S"], "8S", "the 5 points"),
    Reason.TAKE_LEAD: ([f"6S {MANY}", "8S 5H"], ["6S"], "8S", "you lead next"),
    Reason.HELP_PARTNER: (["6S 9S 9H", MANY, "KS", "6H 7H 8H"], [], "6S", "just this many"),
    Reason.BONUS_NEXT: (["KS KS KS 6D", "7S 8S"], [], "6D", "the rest of your hand earns a bonus"),
    Reason.LEAD_HIGH: (["6S 2H", "KS"], [], "2H", "lead high"),
    Reason.RISKS_LAST_CARD: (["6S 2H", "KS"], [], "6S", "may go out on it"),
    Reason.TOO_LONG_TO_FOLLOW: (["6S 9S 9H", "KS"], [], "9H 9S", "too few cards"),
    Reason.LOWEST: (["6S 9S 9H", MANY], [], "6S", "lowest loose"),
    Reason.SHED: (["6S 9S 9H", MANY], [], "9H 9S", "leaves you with 1 in hand"),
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
        assert words_of_advice(advise(view)[0], view).endswith("your 10, K will score")


def test_the_first_advice_is_to_let_a_partner_s_play_stand():
    hands, moves, *_rest = CASES[Reason.PARTNER_IS_WINNING]
    assert advise(view_after(hands, *moves))[0] == ((), "partner_is_winning")


def test_there_is_no_advice_out_of_turn():
    assert advise(view_after(["5S", "6S"])._replace(seat=1)) == []
