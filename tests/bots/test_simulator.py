"""The array simulator, the listed options and the network's view of a position all agree with the engine."""

from random import Random

import numpy as np
import pytest

from games.bots.learned.holdings import CODES, cards_of
from games.bots.learned.options import options_of
from games.bots.learned.positions import position_of
from games.engine import Match, playable, read_play
from tests.engine.tables import VARIED_RULES, rules_id, shuffled_hands
from training.simulator import Tables


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_the_simulator_follows_the_engine_move_for_move(rules):
    rng = Random(rules_id(rules))
    hands = shuffled_hands(rules, rng)
    match, tables = Match.new(rules).deal(hands), Tables(1)
    tables.deal(0, rules, np.array(rules.deck), [np.array(hand) for hand in hands], 0)
    while match.to_move is not None:
        assert (tables.to_move[0], tables.ended[0]) == (match.to_move, False)
        view, position = match.view(match.to_move), tables.positions()
        for name, simulated, seen in zip(position._fields, position, position_of(view), strict=True):
            assert np.array_equal(simulated, seen), name

        options = options_of(position)
        moves = [cards_of((position.hand[0] - left) % CODES) for left in options.left]
        assert any(moves) == any(playable(rules, view.hand, view.table))
        for cards in filter(None, moves):
            read_play(rules, cards, view.table)
        pick = rng.randrange(len(moves))
        match = match.play(view.seat, moves[pick])
        tables.play(options.at(np.array([pick])))

    assert tables.ended[0]
    earned = [tables.earned[0, side : rules.players : rules.sides].sum() for side in range(rules.sides)]
    assert earned == match.report()["total"]
