from random import Random

import pytest

from games.engine import IllegalMove, Match
from tests.engine.tables import VARIED_RULES, rules_id, shuffled_hands


def is_taken(match, seat, cards):
    try:
        match.play(seat, cards)
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_a_view_says_what_the_match_will_take(rules, seed):
    rng = Random(seed)
    match = Match.new(rules).deal(shuffled_hands(rules, rng))
    while (mover := match.to_move) is not None:
        for seat in range(rules.players):
            view = match.view(seat)
            moves = view.legal_moves()
            assert view.may_pass == is_taken(match, seat, ()) == (() in moves)
            assert view.must_pass == (moves == [()])
            assert bool(moves) == (seat == mover)
        assert match.view(None).legal_moves() == []
        match = match.play(mover, rng.choice(match.view(mover).legal_moves()))
