"""The beginner loses, but never teaches the wrong game."""

from random import Random

import pytest

from games.arena import Contest
from games.bots import broken_shape, choose
from games.engine import MODES, Match, Rules, read_play
from tests.bots.positions import move_of, view_after
from tests.bots.test_judgement import JUNK
from tests.engine.tables import STANDARD_RULES, rules_id, shuffled_hands


@pytest.mark.parametrize("rules", [*STANDARD_RULES, Rules.regional("four_decks", 4)], ids=rules_id)
def test_it_opens_small_and_keeps_its_big_shapes_whole(rules):
    rng = Random(rules_id(rules))
    for _ in range(5):
        match = Match.new(rules).deal(shuffled_hands(rules, rng))
        assert not read_play(rules, choose("beginner", match.view(0), rng)).strength
        while not (view := match.view(match.to_move)).closing:
            cards = choose("beginner", view, rng)
            if cards and len(cards) < len(view.hand):
                broken = broken_shape(rules, view.hand, read_play(rules, cards, view.to_beat))
                # With four decks, a 地炸 gives way to a 筒子 that shares its cards.
                assert broken is None or (broken, rules.copies) == ("dizha", 4)
            match = match.play(view.seat, cards)


def test_it_helps_its_partner():
    assert move_of("beginner", view_after(["6S 8C 8C 9H 9H", JUNK[0], "QD", JUNK[1]])) == "6S"
    hands = [f"6S {JUNK[0]}", JUNK[1], "KS 7D 8C 9H 9H 9C 9S", JUNK[2]]
    assert move_of("beginner", view_after(hands, "6S", "pass")) == "KS"


def test_it_never_overlooks_an_opponent_who_is_going_out():
    view = view_after(["6S 5D", f"2S {JUNK[0]}"], "6S")
    assert all(choose("beginner", view, Random(seed)) for seed in range(30))


def test_it_is_between_easy_and_normal():
    def lead(opponent):
        contests = [Contest(Rules(mode, 2, max_deals=1), "beginner", opponent, 1) for mode in MODES]
        return sum(contest.rotation(number).lead for contest in contests for number in range(10))

    assert lead("normal") < 0 < lead("easy")
