"""What the hard bot's playouts make of given moves."""

from collections.abc import Sequence
from random import Random

import numpy as np

from games.engine import Play, View
from games.engine.cards import without

from .hard import shipped_model
from .learned.holdings import holdings_of
from .learned.lookahead import playout_values
from .learned.options import Options
from .learned.positions import chairs_of, plays_of, position_of


def values_of(view: View, plays: Sequence[Play | None], rng: Random) -> list[float]:
    """The mover's standing after each, in points, over the same guesses at the hands. None is a pass."""
    left = [holdings_of(view.rules, without(view.hand, play.cards if play else ())) for play in plays]
    rivals = Options(np.zeros(len(plays), int), plays_of(view.rules, list(plays)), np.array(left))
    out = [chairs_of(view)[seat] for seat in view.finish_order]
    dice = np.random.default_rng(rng.getrandbits(64))
    return [float(value) for value in playout_values(shipped_model(), position_of(view), out, rivals, dice)]
