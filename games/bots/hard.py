"""The strongest level: a learned policy proposes moves, and looking ahead settles the close choices."""

from functools import cache
from random import Random

import numpy as np

from games.engine import Cards, View

from .learned.features import features_of
from .learned.holdings import cards_of
from .learned.lookahead import playout_values
from .learned.manners import blunders
from .learned.network import SHIPPED, Model
from .learned.options import options_of
from .learned.positions import chairs_of, position_of

_MOST_RIVALS = 4
_CLOSE_SCORE = 10
_POINTS_A_SCORE = 1.5
"""How much the policy's own preference counts beside the playouts, which are noisy."""


def choose(view: View, rng: Random, *, look_ahead: bool = True) -> Cards:
    position = position_of(view)
    options = options_of(position)
    best = 0
    if len(options.row) > 1:
        scores = shipped_model().scores(*features_of(position, options), options.row)
        scores[blunders(position, options)] -= 1000
        rivals = np.argsort(-scores, kind="stable")[:_MOST_RIVALS]
        rivals = rivals[scores[rivals] > scores.max() - _CLOSE_SCORE]
        best = rivals[0]
        if look_ahead and len(rivals) > 1:
            out = [chairs_of(view)[seat] for seat in view.finish_order]
            dice = np.random.default_rng(rng.getrandbits(64))
            values = playout_values(shipped_model(), position, out, options.at(rivals), dice)
            best = rivals[np.argmax(values + _POINTS_A_SCORE * scores[rivals])]
    return cards_of(position.hand[0] - options.left[best])


@cache
def shipped_model() -> Model:
    return Model.load(SHIPPED)
