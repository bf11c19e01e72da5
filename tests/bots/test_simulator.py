"""The array simulator, the listed options and the guesses at hidden hands all agree with the engine."""

from random import Random

import numpy as np
import pytest

from games.bots.hard import shipped_guesser
from games.bots.learned.guessing import guess_hands
from games.bots.learned.holdings import CODES, STACKS, TOTAL, cards_of
from games.bots.learned.options import options_of
from games.bots.learned.positions import NEXT, chairs_of, position_of
from games.bots.learned.simulator import Simulator
from games.engine import Match, playable, read_play
from tests.bots.positions import positions, view_after
from tests.engine.tables import STANDARD_RULES, VARIED_RULES, rules_id, shuffled_hands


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
        guesses = guess_hands(shipped_guesser(), position, 2, np.random.default_rng(0))
        assert (TOTAL[guesses].sum(2) == position.sizes).all()
        assert (STACKS[guesses[:, 1:]].sum(1) <= STACKS[position.unseen]).all()
        imagined = Simulator.around(rules, position, out, guesses).positions().at(np.array([1]))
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
    for column in ("score", "bonus"):
        by_seat = getattr(simulator, column)[0, : rules.players]
        assert by_seat.reshape(-1, rules.sides).sum(0).tolist() == match.report()[column]


def test_a_guesser_that_has_learned_nothing_shuffles_fairly():
    position = position_of(view_after(["5S 6S", "7S 8S 9S JS", "7H 8H 9H"]))
    blank = [np.zeros_like(layer) for layer in shipped_guesser()]
    guesses = guess_hands(blank, position, 4000, np.random.default_rng(0))
    shares = STACKS[guesses[:, NEXT]].mean(0)
    assert shares == pytest.approx(STACKS[position.unseen[0]] * 4 / 130, abs=0.02)


def test_the_last_cards_of_a_real_hand_are_guessed_to_belong_together():
    views = [view for rules in STANDARD_RULES[::3] for _match, view in positions(rules)]
    late = [position_of(view) for view in views if 3 <= view.hand_sizes[1 - view.seat] <= 6]
    rng = np.random.default_rng(0)
    held = TOTAL[np.concatenate([guess_hands(shipped_guesser(), each, 50, rng)[:, NEXT] for each in late])]
    assert (held.max(1) >= 3).mean() > 0.5
