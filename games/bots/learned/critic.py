"""The critic: how the rest of a deal will go, judged with every hand face up.

It sees real hands only in training. In play it is shown hands that the bot has guessed.
"""

import numpy as np

from .features import public_features, side_by_side
from .hand_features import hand_features
from .holdings import Array
from .network import Layers, activations
from .simulator import SEATS, Tables

POINTS_A_UNIT = 100


def open_cards(tables: Tables) -> Array:
    """The critic's input."""
    rows, seats = tables.rows[:, None], tables.seats()
    hands = tables.hands[rows, seats].reshape(4 * len(rows), -1)
    strength = tables.top_strength(rows, seats)
    return side_by_side(
        hand_features(hands, tables.scheme.repeat(4), tables.kickers.repeat(4)).reshape(len(rows), -1),
        public_features(tables.positions()),
        strength > tables.table.strength[:, None],
        strength[:, :, None] > strength[:, None, :],
    )


def prospects(critic: Layers, tables: Tables, seen: Array) -> Array:
    """By seat: how much its standing is expected to rise, in units. `seen` is from `open_cards`."""
    values = np.zeros((len(seen), SEATS))
    values[tables.rows[:, None], tables.seats()] = activations(critic, seen)[-1]
    values[:, -1] = 0
    values[tables.ended] = 0
    return values
