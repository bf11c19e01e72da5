"""Playing the policy against itself and the league, while the critic judges the moves that it considers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from games.bots.learned.critic import POINTS_A_UNIT, open_cards, standing_after
from games.bots.learned.features import features_of, side_by_side
from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers, Model, output_of, starts_of
from games.bots.learned.options import Options, options_of
from games.bots.learned.simulator import Simulator

from .dealing import Dealer
from .league import League, scores_among
from .shortlist import Shortlist, shortlist_of

_SURPRISE_SHARE = 0.3
"""What follows a move corrects the critic's bias but is noisy, so the policy hears only a part of it."""
_TRACE = 0.7
"""How far the critic's targets look ahead: the λ of Retrace (Munos and others, 2016)."""
_NEVER = -1000
_CHAIRS = 4


class Decisions(NamedTuple):
    """The deals in which the policy had a choice, with the moves that were judged."""

    deals: Array
    context: Array
    choices: Array
    row: Array
    weight: Array
    worth: Array
    """To the mover, in the critic's units."""
    chosen: Array


class Step(NamedTuple):
    """One move in every deal."""

    decisions: Decisions
    surprise: Array
    """By decision: how much better its move turned out than the critic had judged."""
    briefing: Array
    """The critic's input."""
    returns: Array
    """By chair: the critic's target."""


class _Turn(NamedTuple):
    """A step, before what follows is known. Standings are by deal and seat, in the critic's units."""

    decisions: Decisions
    briefing: Array
    seats: Array
    standing: Array
    expected: Array
    """The final standing, over the moves that the policy might make."""
    judged: Array
    """The final standing, after the move that was made."""
    typicality: Array
    """Below 1 for a move that was played more often than the policy itself would play it."""
    goes_on: Array


class Players(NamedTuple):
    learner: Model
    """Its critic is briefed."""
    members: Sequence[Model]


class SelfPlay:
    """Tables that go on from one round to the next, whoever is then at them."""

    def __init__(self, deals: int, members: int, seed: int) -> None:
        self.simulator, self._dealer = Simulator(deals), Dealer(seed)
        self._rng = np.random.default_rng(seed)
        self.league = League(members, deals, self._rng)
        self._refill()
        self.deals = 0

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Some of its arrays are views of others, which pickling parts.
        self.simulator = self.simulator.copy_of(self.simulator.rows)

    def gather(self, players: Players, steps: int) -> tuple["SelfPlay", list[Step]]:
        """Returns itself too, since it may have run in another process."""
        turns = [self._turn(players) for _ in range(steps)]
        gathered, outcome = [], turns[-1].judged
        for turn in reversed(turns):
            surprise = turn.goes_on[:, None] * (outcome - turn.judged)
            outcome = turn.expected + _TRACE * turn.typicality[:, None] * surprise
            chairs = self.simulator.rows[:, None], turn.seats
            movers = _SURPRISE_SHARE * surprise[chairs][turn.decisions.deals, 0]
            returns = (outcome - turn.standing)[chairs].astype(np.float32)
            gathered.append(Step(turn.decisions, movers, turn.briefing, returns))
        return self, gathered

    def skip(self, players: Players, steps: int) -> None:
        """Play on, and learn nothing."""
        for _ in range(steps):
            _context, _choices, options, short = self._consider(players)
            self._play(options.at(short.chosen))

    def _turn(self, players: Players) -> _Turn:
        simulator = self.simulator
        seats, standing = simulator.seats(), simulator.standing() / POINTS_A_UNIT
        seen = self._briefing(simulator, simulator.rows)
        context, choices, options, short = self._consider(players)
        after = simulator.copy_of(short.row)
        after.play(options._replace(row=after.rows))
        after.pass_where_outgunned()
        verdicts = output_of(players.learner.critic, self._briefing(after, short.row))
        worths = standing_after(verdicts, after) / POINTS_A_UNIT
        decisions = _decisions(context, choices, short, worths[after.rows, seats[short.row, 0]])
        expected = np.add.reduceat(short.chance[:, None] * worths, starts_of(short.row))
        typicality = np.minimum(short.chance / short.weight, 1)[short.chosen]
        self._play(options.at(short.chosen))
        goes_on = ~after.ended[short.chosen]
        return _Turn(decisions, seen, seats, standing, expected, worths[short.chosen], typicality, goes_on)

    def _briefing(self, simulator: Simulator, deals: Array) -> Array:
        return briefing(simulator, self.league.lineup(simulator, deals))

    def _consider(self, players: Players) -> tuple[Array, Array, Options, Shortlist]:
        """The features of every deal, and those of the listed options. The league lists only its move."""
        positions = self.simulator.positions()
        options = options_of(positions)
        context, choices = features_of(positions, options)
        scores, is_own = np.full(len(choices), _NEVER, np.float32), np.ones(len(choices), bool)
        for theirs, picks in self.league.moves(players.members, self.simulator, context, choices, options):
            is_own[theirs], scores[picks] = False, 0
        scores[is_own] = scores_among(np.flatnonzero(is_own), players.learner, context, choices, options)[0]
        short = shortlist_of(scores, options.row, self._rng)
        return context, choices[short.listed], options.at(short.listed), short

    def _play(self, moves: Options) -> None:
        self.simulator.play(moves)
        self.simulator.pass_where_outgunned()
        self.deals += int(self.simulator.ended.sum())
        self._refill()

    def _refill(self) -> None:
        self.league.seat(np.flatnonzero(self.simulator.ended))
        self._dealer.refill(self.simulator)


def _decisions(context: Array, choices: Array, short: Shortlist, worth: Array) -> Decisions:
    has_choice = np.bincount(short.row) > 1
    deals, kept = np.flatnonzero(has_choice), np.flatnonzero(has_choice[short.row])
    row, chosen = np.searchsorted(deals, short.row[kept]), np.searchsorted(kept, short.chosen[deals])
    return Decisions(deals, context[deals], choices[kept], row, short.weight[kept], worth[kept], chosen)


def briefing(simulator: Simulator, lineup: Array) -> Array:
    """The input of a briefed critic."""
    return side_by_side(open_cards(simulator), lineup)


def briefed(critic: Layers, members: int) -> Layers:
    """A critic that judges as this one does, until it learns what the lineup means."""
    first, *rest = critic
    return [np.insert(first, [-1] * members * _CHAIRS, 0, axis=0), *rest]


def unbriefed(critic: Layers, members: int) -> Layers:
    first, *rest = critic
    return [np.delete(first, slice(-1 - members * _CHAIRS, -1), axis=0), *rest]
