"""The opponents that the policy meets besides itself: its earlier selves, and guests with other styles."""

from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np

from games.bots.learned.holdings import TOTAL, Array, Kind
from games.bots.learned.network import Model, best_of
from games.bots.learned.options import Options
from games.bots.learned.simulator import Simulator

_LEAGUE_ODDS = 0.6
_HABIT_ODDS = 0.1
_HABIT_SCALES = np.array([5, 4, 1])
"""In the policy's scores: a liking for bombs and better, for passing, and for each card shed."""
_WHIM = 0.5
_LEARNER = -1


class League:
    """In most deals the learner has only side 0, and a member plays the others.

    Member 0 is one earlier self at a time, so that its moves make one batch. The rest are the guests.
    """

    def __init__(self, founder: Model, guests: Sequence[Model], deals: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._selves = [deepcopy(founder)]
        self._members = [*self._selves, *guests]
        self._visitors = np.full(deals, _LEARNER)
        self._habits = np.zeros((deals, len(_HABIT_SCALES)))

    def admit(self, model: Model) -> None:
        self._selves.append(deepcopy(model))

    def rotate(self) -> None:
        self._members[0] = self._selves[self._rng.integers(len(self._selves))]

    def seat(self, rows: Array) -> None:
        """Draw the opponents of deals that are about to start."""
        rng, count = self._rng, len(rows)
        drawn = rng.integers(len(self._members), size=count)
        self._visitors[rows] = np.where(rng.random(count) < _LEAGUE_ODDS, drawn, _LEARNER)
        has_habits = rng.random((count, 1)) < _HABIT_ODDS
        self._habits[rows] = has_habits * rng.normal(0, _HABIT_SCALES, (count, len(_HABIT_SCALES)))

    def lineup(self, simulator: Simulator, deals: Array) -> Array:
        """By row, member and chair: whether the member sits there. `deals` says which deal each row is."""
        is_member = self._visitors[deals, None] == np.arange(len(self._members))
        lineup: Array = is_member[:, :, None] & _are_visitors_chairs(simulator)[:, None, :]
        return lineup

    def moves(
        self, simulator: Simulator, context: Array, choices: Array, options: Options
    ) -> Iterator[tuple[Array, Array]]:
        """For each member that has a turn: the indexes of its options, and of those that it picks."""
        is_to_move = self.lineup(simulator, simulator.rows)[options.row, :, 0]
        for member, has_turn in zip(self._members, is_to_move.T, strict=True):
            if len(own := np.flatnonzero(has_turn)):
                deals, row = np.unique(options.row[own], return_inverse=True)
                scores = member.scores(context[deals], choices[own], row)
                yield own, own[best_of(scores + self._likings(simulator, options.at(own)), row)]

    def _likings(self, simulator: Simulator, options: Options) -> Array:
        shed = simulator.sizes[options.row, simulator.to_move[options.row]] - TOTAL[options.left].sum(1)
        traits = np.stack([options.play.strength > 0, options.play.kind == Kind.PASS, shed], axis=1)
        whims = _WHIM * self._rng.gumbel(size=len(shed))
        likings: Array = (traits * self._habits[options.row]).sum(1) + whims
        return likings


def _are_visitors_chairs(simulator: Simulator) -> Array:
    seats, players = simulator.seats(), simulator.players[:, None]
    is_side_0 = (seats == 0) | ((seats == 2) & (players == 4))
    chairs: Array = (seats < players) & ~is_side_0
    return chairs
