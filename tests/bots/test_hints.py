"""Hints, and the warning before a bomb or better is broken up."""

from collections import Counter
from random import Random

import pytest

from games.bots import broken_shape, choose, hints
from games.engine import Match, Rules, format_cards, parse_cards, playable, read_play
from tests.bots.positions import view_after
from tests.engine.tables import VARIED_RULES, rules_id, shuffled_hands


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_hints_are_legal_distinct_and_break_shapes_last(rules):
    rng = Random(rules_id(rules))
    match = Match.new(rules).deal(shuffled_hands(rules, rng))
    while match.to_move is not None:
        view = match.view(match.to_move)
        offered = hints(view)
        assert bool(offered) == any(playable(rules, view.hand, view.to_beat))
        assert len(set(offered)) == len(offered) <= 12
        assert all(Counter(cards) <= Counter(view.hand) for cards in offered)
        plays = [read_play(rules, cards, view.to_beat) for cards in offered]
        breaks = [broken_shape(rules, view.hand, play) is not None for play in plays]
        assert breaks == sorted(breaks)
        match = match.play(view.seat, choose("erratic", view, rng))


def test_hints_rise_from_the_cheapest_and_end_with_the_last_resort():
    view = view_after(["6S 6H 5D 7D 9D JD KD", "8S 8S 8S 9H 9C QD QC 5S"], "6S 6H")
    assert list(map(format_cards, hints(view))) == ["9C 9H", "QD QC", "8S 8S 8S", "8S 8S"]


def test_normal_s_choice_comes_first():
    view = view_after(["6S 5D", "7S 9H 2S"], "6S")
    assert list(map(format_cards, hints(view))) == ["9H", "7S", "2S"]


@pytest.mark.parametrize(
    ("hand", "played", "broken"),
    [
        ("8S 8S 8S 5D", "8S 8S", "tongzi"),
        ("8S 8S 8S 5D 6D", "8S 8S 8S 5D", "tongzi"),
        ("8S 8S 8S 8H 5D", "8S 8S 8S 8H", "tongzi"),
        ("8S 8S 8S 8H 8H 8H", "8H", "tongzi"),
        ("8S 8S 8S 8S 5D", "8S 8S 8S", "xi"),
        ("8S 8S 8H 8H 8C 8C 8D 8D", "8S 8H 8C 8D", "dizha"),
        ("8S 8H 8C 8D 5D", "8S 8H 8C 5D", "bomb"),
        ("8S 8H 8C 8D 8D", "8D", None),
        ("8S 8S 8S 8H", "8H", None),
        ("8S 8S 8S 8H", "8S 8S 8S", None),
        ("8S 8S 8S 5D", "8S 8S 8S 5D", None),
        ("8S 8H 8C 5D", "8S", None),
    ],
)
def test_broken_shape(hand, played, broken):
    rules = Rules("four_decks", 2)
    assert broken_shape(rules, parse_cards(hand), read_play(rules, parse_cards(played))) == broken
