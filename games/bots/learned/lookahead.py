"""Playing each rival move on for a few turns, over the same guesses at the hands."""

import numpy as np

from games.engine import View

from .critic import expected_standing
from .features import features_of
from .holdings import Array
from .network import Model, best_of
from .options import Options, options_of
from .positions import Positions, chairs_of
from .simulator import Simulator

_KICKER_WAYS = 5
_WHIM = 0.4
"""Moves are drawn at this temperature: the policy's top move alone has quirks that real opponents lack."""


class Lookahead:
    """`work` is how many options it may score in all. Playouts stop short of a turn that needs more."""

    def __init__(
        self, model: Model, view: View, position: Positions, work: int, rng: np.random.Generator
    ) -> None:
        self._model, self._view, self._position, self._rng = model, view, position, rng
        self._work = work

    def leads(self, rivals: Options, guesses: Array, depth: int) -> Array:
        """By guess, rival and side: the lead that the rest of the deal is expected to add, in points."""
        view, count = self._view, len(rivals.row)
        assert view.seat is not None
        out = [chairs_of(view)[seat] for seat in view.finish_order]
        simulator = Simulator.around(view.rules, self._position, out, guesses.repeat(count, axis=0))
        simulator.play(rivals.at(simulator.rows % count)._replace(row=simulator.rows))
        simulator.pass_where_outgunned()
        for _ in range(depth):
            if simulator.ended.all() or self._work <= 0:
                break
            self._move(simulator)
        sides = (np.arange(view.rules.sides) - view.seat) % view.rules.sides
        leads: Array = expected_standing(self._model.critic, simulator)[:, sides]
        return leads.reshape(len(guesses), count, -1)

    def _move(self, simulator: Simulator) -> None:
        live = np.flatnonzero(~simulator.ended)
        positions = simulator.positions().at(live)
        options = options_of(positions, _KICKER_WAYS)
        self._work -= len(options.row)
        if self._work < 0:
            return
        scores = self._model.scores(*features_of(positions, options), options.row)
        scores += _WHIM * self._rng.gumbel(size=len(scores))
        simulator.play(options.at(best_of(scores, options.row))._replace(row=live))
        simulator.pass_where_outgunned()
