"""Settling a close choice: each rival move is played on a few turns, over the same guesses at the hands."""

import numpy as np

from .critic import POINTS_A_UNIT, open_cards, prospects
from .features import features_of
from .guessing import guess_hands
from .holdings import Array
from .network import Model, best_of
from .options import Options, options_of
from .positions import Positions
from .simulator import Simulator

# These bound the work of a decision.
_PLAYOUTS = 48
_DEPTH = 9
_MOST_OPTIONS = 8000


def playout_values(
    model: Model, position: Positions, out: list[int], rivals: Options, rng: np.random.Generator
) -> Array:
    """The mover's mean standing after each of `rivals`, in points. `out` is the finishing order, by chair."""
    count = len(rivals.row)
    guesses = guess_hands(position, _PLAYOUTS // count, rng)
    simulator = Simulator.around(position, out, guesses.repeat(count, axis=0))
    simulator.play(rivals.at(simulator.rows % count)._replace(row=simulator.rows))
    simulator.pass_where_outgunned()
    _play_on(model, simulator, rng)
    values = simulator.standing() + POINTS_A_UNIT * prospects(model.critic, simulator, open_cards(simulator))
    means: Array = values[:, 0].reshape(-1, count).mean(0)
    return means


def _play_on(model: Model, simulator: Simulator, rng: np.random.Generator) -> None:
    """Moves are drawn by the policy's odds: its top move alone has quirks that real opponents lack."""
    work = 0
    for _ in range(_DEPTH):
        live = np.flatnonzero(~simulator.ended)
        if not len(live):
            return
        positions = simulator.positions().at(live)
        options = options_of(positions)
        work += len(options.row)
        if work > _MOST_OPTIONS:
            return
        scores = model.scores(*features_of(positions, options), options.row)
        scores += rng.gumbel(size=len(scores))
        simulator.play(options.at(best_of(scores, options.row))._replace(row=live))
        simulator.pass_where_outgunned()
