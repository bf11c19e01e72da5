"""Bots that go by rules of thumb are too slow for the league, so models that imitate them stand in."""

from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from games.bots.learned.features import features_of
from games.bots.learned.holdings import TOTAL, Array, holdings_of
from games.bots.learned.network import Model, best_of
from games.bots.learned.options import options_of
from games.bots.learned.positions import Positions, position_of
from games.engine import playable
from games.engine.cards import without

from .dealing import Dealer, turns_of_a_deal
from .learning import Choices, Descent, imitation_loss

_PASSES, _RATE = 3, 3e-2


class Examples(NamedTuple):
    positions: Positions
    left: Array
    """The hand after the bot's move."""


def mimic_of(styles: list[str], start: Model, deals: int, seed: int) -> tuple[Model, list[float]]:
    """Several styles make a blend. Each pass's loss comes second."""
    examples, descent = _examples(styles, deals, seed), Descent(imitation_loss, (start.context, start.choice))
    batch_of, rng = partial(_batch, examples), np.random.default_rng(seed)
    losses = list(descent.fit(batch_of, len(examples.left), _PASSES, _RATE, rng))
    return Model(*descent.weights, critic=[]), losses


def _examples(styles: list[str], deals: int, seed: int) -> Examples:
    dealer, rng = Dealer(seed), Random(seed)
    positions, left = [], []
    for _ in range(deals):
        for view, _hands, cards in turns_of_a_deal(dealer.rules(), styles, rng):
            if cards or any(playable(view.rules, view.hand, view.to_beat)):
                positions.append(position_of(view))
                left.append(holdings_of(view.rules, without(view.hand, cards)))
    return Examples(Positions.joined(positions), np.array(left))


def _batch(examples: Examples, rows: Array) -> tuple[Choices]:
    positions, left = examples.positions.at(rows), examples.left[rows]
    options = options_of(positions)
    row, was_played = options.row, np.zeros(len(options.row))
    # The bot's very kickers may not be among the options.
    was_played[best_of(-abs(TOTAL[options.left] - TOTAL[left][row]).sum(1), row)] = 1
    return (Choices(*features_of(positions, options), row, np.ones(len(row)), was_played).padded(),)
