"""In training the critic is also told who sits where, since a position's worth depends on who plays it on.

Untold, it learns an average over the league that is right for nobody, and misleads the policy. The extra
inputs are all 0 when the policy plays itself, so a saved critic, which has none, judges self-play.
"""

import numpy as np

from games.bots.learned.critic import open_cards
from games.bots.learned.features import side_by_side
from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers
from games.bots.learned.simulator import Simulator


def briefing(simulator: Simulator, lineup: Array) -> Array:
    """The input of a briefed critic."""
    return side_by_side(open_cards(simulator), lineup)


def briefed(critic: Layers, lineup_size: int) -> Layers:
    """A critic that judges as this one does, until it learns what the lineup means."""
    first, *rest = critic
    return [np.insert(first, [-1] * lineup_size, 0, axis=0), *rest]


def unbriefed(critic: Layers, lineup_size: int) -> Layers:
    first, *rest = critic
    return [np.delete(first, slice(-1 - lineup_size, -1), axis=0), *rest]
