"""The array simulator, the listed options and the guesses at hidden hands all agree with the engine."""

from random import Random

import numpy as np
import pytest

from games.bots.learned.guessing import guess_hands
from games.bots.learned.holdings import CODES, STACKS, TOTAL, cards_of
from games.bots.learned.options import options_of
from games.bots.learned.positions import chairs_of, position_of
from games.bots.learned.simulator import Simulator
from games.engine import Match, playable, read_play
from tests.engine.tables import VARIED_RULES, rules_id, shuffled_hands


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_the_simulator_follows_the_engine_move_for_move(rules):
    rng = Random(rules_id(rules))
    hands = shuffled_hands(rules, rng)
    match, simulator = Match.new(rules).deal(hands), Simulator(1)
    simulator.deal(0, rules, np.array(rules.deck), [np.array(hand) for hand in hands], 0)
    while match.to_move is not None:
        assert (simulator.to_move[0], simulator.ended[0]) == (match.to_move, False)
        view, position = match.view(match.to_move), simulator.positions()
        for name, simulated, seen in zip(position._fields, position, position_of(view), strict=True):
            assert np.array_equal(simulated, seen), name

        out = [chairs_of(view)[seat] for seat in view.finish_order]
        guesses = guess_hands(position, 2, np.random.default_rng(0))
        assert (TOTAL[guesses].sum(2) == position.sizes).all()
        assert (STACKS[guesses[:, 1:]].sum(1) <= STACKS[position.unseen]).all()
        imagined = Simulator.around(position, out, guesses).positions().at(np.array([1]))
        assert all(map(np.array_equal, imagined, position))

        options = options_of(position)
        moves = [cards_of((position.hand[0] - left) % CODES) for left in options.left]
        assert any(moves) == any(playable(rules, view.hand, view.to_beat))
        for cards in filter(None, moves):
            read_play(rules, cards, view.to_beat)
        pick = rng.randrange(len(moves))
        match = match.play(view.seat, moves[pick])
        simulator.play(options.at(np.array([pick])))

    assert simulator.ended[0]
    earned = [simulator.earned[0, side : rules.players : rules.sides].sum() for side in range(rules.sides)]
    assert earned == match.report()["total"]
