"""The strongest level: the move that the learned policy scores highest."""

from functools import cache

from games.engine import Cards, View

from .learned.features import features_of
from .learned.holdings import cards_of
from .learned.network import SHIPPED, Policy
from .learned.options import options_of
from .learned.positions import position_of


def choose(view: View) -> Cards:
    position = position_of(view)
    options = options_of(position)
    best = 0
    if len(options.row) > 1:
        best = int(_policy().scores(*features_of(position, options), options.row).argmax())
    return cards_of(position.hand[0] - options.left[best])


@cache
def _policy() -> Policy:
    return Policy.load(SHIPPED)
