"""The array simulator, the listed options and the guesses at hidden hands all agree with the engine."""

from random import Random

import numpy as np
import pytest

from games.bots.learned.critic import open_cards
from games.bots.learned.guessing import guess_hands
from games.bots.learned.holdings import CODES, STACKS, TOTAL, cards_of
from games.bots.learned.network import shipped
from games.bots.learned.options import options_of
from games.bots.learned.positions import NEXT, chairs_of, plays_of, position_of
from games.bots.learned.simulator import Simulator
from games.engine import Match, parse_cards, playable, read_play
from tests.bots.positions import positions, view_after
from tests.engine.tables import STANDARD_RULES, VARIED_RULES, rules_id, shuffled_hands

pytestmark = pytest.mark.slow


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
        guesses = guess_hands(shipped().guesser, position, 2, np.random.default_rng(0))
        assert (TOTAL[guesses].sum(2) == position.sizes).all()
        assert (STACKS[guesses[:, 1:]].sum(1) <= STACKS[position.unseen]).all()
        imagined = Simulator.around(rules, position, out, guesses).positions().at(np.array([1]))
        assert all(map(np.array_equal, imagined, position))

        options = options_of(position)
        moves = [cards_of((position.hand[0] - left) % CODES) for left in options.left]
        assert any(moves) == any(playable(rules, view.hand, view.to_beat))
        read = [read_play(rules, cards, view.to_beat) if cards else None for cards in moves]
        assert np.array_equal(plays_of(rules, read), options.play)
        pick = rng.randrange(len(moves))
        match = match.play(view.seat, moves[pick])
        copies = simulator.copy_of(np.array([0, 0]))
        copies.play(options.at(np.array([0, pick]))._replace(row=copies.rows))
        simulator.play(options.at(np.array([pick])))
        assert np.array_equal(open_cards(copies)[1], open_cards(simulator)[0])
        assert np.array_equal(copies.standing()[1], simulator.standing()[0])

    assert simulator.ended[0]
    for column in ("score", "bonus"):
        by_seat = getattr(simulator, column)[0, : rules.players]
        assert by_seat.reshape(-1, rules.sides).sum(0).tolist() == match.report()[column]


@pytest.mark.parametrize(
    ("hand", "kept"),
    [
        ("5S 5H 5D 9S 9H 9D 10S 10H 10D 2S 2H", "2H 2S"),
        ("7S 7H 7D KS KH KD 6S 8S", "6S 8S KS"),
        ("9S 9H 9D 10S 10H 10D 6S 6H 6D 6C AS AS AS", "AS AS AS"),
        ("9S 9H 9D 10S 10H 10D 6S 7S 8S AS AH", "AH AS"),
    ],
)
def test_kickers_may_come_from_triples_and_bombs_and_may_leave_a_pair_whole(hand, kept):
    options = options_of(position_of(view_after([hand, "8C"])))
    assert sorted(parse_cards(kept)) in [sorted(cards_of(left)) for left in options.left]


def test_a_guesser_that_has_learned_nothing_shuffles_fairly():
    position = position_of(view_after(["5S 6S", "7S 8S 9S JS", "7H 8H 9H"]))
    blank = [np.zeros_like(layer) for layer in shipped().guesser]
    guesses = guess_hands(blank, position, 4000, np.random.default_rng(0))
    shares = STACKS[guesses[:, NEXT]].mean(0)
    assert shares == pytest.approx(STACKS[position.unseen[0]] * 4 / 130, abs=0.02)


def test_the_last_cards_of_a_real_hand_are_guessed_to_belong_together():
    views = [view for rules in STANDARD_RULES[::3] for _match, view in positions(rules)]
    late = [position_of(view) for view in views if 3 <= view.hand_sizes[1 - view.seat] <= 6]
    rng = np.random.default_rng(0)
    held = TOTAL[np.concatenate([guess_hands(shipped().guesser, each, 50, rng)[:, NEXT] for each in late])]
    assert (held.max(1) >= 3).mean() > 0.5
