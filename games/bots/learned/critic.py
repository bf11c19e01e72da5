"""The critic: how the rest of a deal will go, judged with every hand face up.

It sees real hands only in training. In play it is shown hands that the bot has guessed.
"""

import numpy as np

from .features import house_features, public_features, side_by_side
from .hand_features import hand_features
from .holdings import LOOSE, RANK_BITS, RANK_COUNT, RANK_INDEX, TOTAL, WIDTH_OF, Array
from .network import Layers, output_of
from .positions import Plays
from .simulator import SEATS, Simulator

POINTS_A_UNIT = 100
"""The critic tells by how many units each chair's standing will rise."""

_WIDTHS = np.where(WIDTH_OF > 0, WIDTH_OF, 99)
"""By kind. No rank is wide enough to follow a pass, or a bomb or better."""


def _tops_of_runs() -> Array:
    """By length and bit mask of ranks: the highest rank that ends such a run; 0 with none."""
    held = (np.arange(1 << RANK_COUNT)[:, None] & RANK_BITS) > 0
    ends = [held, held]
    while len(ends) <= RANK_COUNT:
        ends.append(held & np.pad(ends[-1][:, :-1], ((0, 0), (1, 0))))
    return np.array([(end * RANK_INDEX).max(1) for end in ends], np.int8)


_TOP_OF_RUN = _tops_of_runs()


def open_cards(simulator: Simulator) -> Array:
    """The critic's input."""
    rows, seats = simulator.rows[:, None], simulator.seats()
    hands = simulator.hands[rows, seats].reshape(4 * len(rows), -1)
    positions, strength = simulator.positions(), simulator.top_strength(rows, seats)
    return side_by_side(
        hand_features(hands, simulator.terms.at(rows.repeat(4))).reshape(len(rows), -1),
        public_features(positions),
        strength > simulator.to_beat.strength[:, None],
        strength[:, :, None] > strength[:, None, :],
        house_features(positions),
        _answers(hands.reshape(len(rows), 4, -1), positions.to_beat),
    )


def _answers(hands: Array, to_beat: Plays) -> Array:
    """By position and chair: whether it can follow in kind with whole ranks, with loose cards, and at all."""
    loose, width = LOOSE[hands], _WIDTHS[to_beat.kind, None, None]
    masks = np.stack([loose == width, loose >= width, TOTAL[hands] >= width], axis=2) @ RANK_BITS
    answers: Array = _TOP_OF_RUN[to_beat.length[:, None, None], masks] > to_beat.rank[:, None, None]
    return answers


def expected_standing(critic: Layers, simulator: Simulator) -> Array:
    """By deal and seat: the standing that it is expected to end on, in points."""
    return standing_after(output_of(critic, open_cards(simulator)), simulator)


def standing_after(verdicts: Array, simulator: Simulator) -> Array:
    """As `expected_standing`, from the critic's output."""
    rises = np.zeros((len(simulator.rows), SEATS))
    rises[simulator.rows[:, None], simulator.seats()] = verdicts
    rises[:, -1] = 0
    rises[simulator.ended] = 0
    return simulator.standing() + POINTS_A_UNIT * rises
