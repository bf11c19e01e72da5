"""The critic: how the rest of a deal will go, judged with every hand face up.

It sees real hands only in training. In play it is shown hands that the bot has guessed.
"""

import numpy as np

from .features import house_features, public_features, side_by_side
from .hand_features import hand_features
from .holdings import Array
from .network import Layers, activations
from .simulator import SEATS, Simulator

POINTS_A_UNIT = 100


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
    )


def prospects(critic: Layers, simulator: Simulator, seen: Array) -> Array:
    """By seat: how much its standing is expected to rise, in units. `seen` is from `open_cards`."""
    values = np.zeros((len(seen), SEATS))
    values[simulator.rows[:, None], simulator.seats()] = activations(critic, seen)[-1]
    values[:, -1] = 0
    values[simulator.ended] = 0
    return values
