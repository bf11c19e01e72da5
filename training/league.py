"""Who sits opposite the learner, and how they play."""

from collections.abc import Iterator, Sequence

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
    """In most deals the learner has only side 0, and one of the members plays the others, with whims.

    A league of one is an exploiter's target: it sits at every deal, and plays as it really does.
    """

    def __init__(self, members: int, deals: int, rng: np.random.Generator) -> None:
        self._members, self._rng, self._is_varied = members, rng, members > 1
        self._visitors = np.full(deals, _LEARNER)
        self._habits = np.zeros((deals, len(_HABIT_SCALES)))

    def seat(self, rows: Array) -> None:
        """Draw the opponents of deals that are about to start."""
        rng, count = self._rng, len(rows)
        is_self_play = self._is_varied & (rng.random(count) > _LEAGUE_ODDS)
        self._visitors[rows] = np.where(is_self_play, _LEARNER, rng.integers(self._members, size=count))
        has_habits = rng.random((count, 1)) < _HABIT_ODDS
        self._habits[rows] = has_habits * rng.normal(0, _HABIT_SCALES, (count, len(_HABIT_SCALES)))

    def lineup(self, simulator: Simulator, deals: Array) -> Array:
        """By row, member and chair: whether the member sits there. `deals` says which deal each row is."""
        is_member = self._visitors[deals, None] == np.arange(self._members)
        lineup: Array = is_member[:, :, None] & are_visitors_chairs(simulator)[:, None, :]
        return lineup

    def moves(
        self, members: Sequence[Model], simulator: Simulator, context: Array, choices: Array, options: Options
    ) -> Iterator[tuple[Array, Array]]:
        """For each member that has a turn: the indexes of its options, and of those that it picks."""
        is_to_move = self.lineup(simulator, simulator.rows)[options.row, :, 0]
        for member, has_turn in zip(members, is_to_move.T, strict=True):
            if len(own := np.flatnonzero(has_turn)):
                scores, row = scores_among(own, member, context, choices, options)
                likings = self._likings(simulator, options.at(own)) if self._is_varied else 0
                yield own, own[best_of(scores + likings, row)]

    def _likings(self, simulator: Simulator, options: Options) -> Array:
        shed = simulator.sizes[options.row, simulator.to_move[options.row]] - TOTAL[options.left].sum(1)
        traits = np.stack([options.play.strength > 0, options.play.kind == Kind.PASS, shed], axis=1)
        whims = _WHIM * self._rng.gumbel(size=len(shed))
        likings: Array = (traits * self._habits[options.row]).sum(1) + whims
        return likings


def scores_among(
    own: Array, model: Model, context: Array, choices: Array, options: Options
) -> tuple[Array, Array]:
    """Of these options alone, with their positions numbered anew."""
    deals, row = np.unique(options.row[own], return_inverse=True)
    return model.scores(context[deals], choices[own], row), row


def are_visitors_chairs(simulator: Simulator) -> Array:
    seats, players = simulator.seats(), simulator.players[:, None]
    is_side_0 = (seats == 0) | ((seats == 2) & (players == 4))
    chairs: Array = (seats < players) & ~is_side_0
    return chairs
