"""The opponents that the policy meets besides itself: its earlier selves, as they were or with habits."""

from copy import deepcopy

import numpy as np

from games.bots.learned.holdings import TOTAL, Array, Kind
from games.bots.learned.network import Model, best_of
from games.bots.learned.options import Options
from games.bots.learned.simulator import Simulator

_LEAGUE_ODDS = 0.25
_HABIT_ODDS = 0.5
_HABIT_SCALES = np.array([5, 4, 1])
"""In the policy's scores: a liking for bombs and better, for passing, and for each card shed."""


class League:
    """In some deals the learner has only side 0, and a member of the league plays the others."""

    def __init__(self, founder: Model, deals: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._members = [deepcopy(founder)]
        self._playing = self._members[0]
        self._visits = np.zeros(deals, bool)
        self._habits = np.zeros((deals, len(_HABIT_SCALES)))

    def admit(self, model: Model) -> None:
        self._members.append(deepcopy(model))

    def rotate(self) -> None:
        """One member plays at a time, so that its moves make one batch."""
        self._playing = self._members[self._rng.integers(len(self._members))]

    def seat(self, rows: Array) -> None:
        """Draw the opponents of deals that are about to start."""
        rng, count = self._rng, len(rows)
        self._visits[rows] = rng.random(count) < _LEAGUE_ODDS
        has_habits = rng.random((count, 1)) < _HABIT_ODDS
        self._habits[rows] = has_habits * rng.normal(0, _HABIT_SCALES, (count, len(_HABIT_SCALES)))

    def to_move(self, simulator: Simulator) -> Array:
        """By deal: whether the turn is the league's."""
        is_side_0 = (simulator.to_move == 0) | ((simulator.to_move == 2) & (simulator.players == 4))
        turns: Array = self._visits & ~is_side_0
        return turns

    def picks(self, hands: Array, context: Array, choices: Array, options: Options) -> Array:
        """`hands` and `context` have a row for every deal; `choices` and `options` are the league's only."""
        deals, row = np.unique(options.row, return_inverse=True)
        shed = (TOTAL[hands[options.row]] - TOTAL[options.left]).sum(1)
        traits = np.stack([options.play.strength > 0, options.play.kind == Kind.PASS, shed], axis=1)
        liking = (traits * self._habits[options.row]).sum(1) + self._rng.gumbel(size=len(row))
        return best_of(liking + self._playing.scores(context[deals], choices, row), row)
