"""What the hard bot's playouts make of given moves."""

from collections.abc import Sequence
from random import Random

import numpy as np

from games.engine import Play, View
from games.engine.cards import without

from .hard import shipped_guesser, shipped_model
from .learned.guessing import guess_hands
from .learned.holdings import holdings_of
from .learned.lookahead import Lookahead
from .learned.options import Options
from .learned.positions import plays_of, position_of

_GUESSES, _DEPTH, _WORK = 24, 9, 8000


def values_of(view: View, plays: Sequence[Play | None], rng: Random) -> list[float]:
    """The mover's standing after each, in points, over the same guesses at the hands. None is a pass."""
    assert view.seat is not None
    left = [holdings_of(view.rules, without(view.hand, play.cards if play else ())) for play in plays]
    rivals = Options(np.zeros(len(plays), int), plays_of(view.rules, list(plays)), np.array(left))
    position, dice = position_of(view), np.random.default_rng(rng.getrandbits(64))
    guesses = guess_hands(shipped_guesser(), position, _GUESSES, dice)
    leads = Lookahead(shipped_model(), view, position, _WORK, dice).leads(rivals, guesses, _DEPTH)
    return [float(lead) for lead in leads[..., view.rules.side_of(view.seat)].mean(0)]
