"""Playing the policy against itself and the league, while the critic judges the moves that it considers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.bots.learned.critic import POINTS_A_UNIT, open_cards, standing_after
from games.bots.learned.features import features_of, side_by_side
from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers, Model, activations, starts_of
from games.bots.learned.options import Options, options_of
from games.bots.learned.simulator import Simulator

from .dealing import Dealer
from .league import League
from .shortlist import Shortlist, shortlist_of

_SURPRISE_SHARE = 0.3
"""What follows a move corrects the critic's bias but is noisy, so the policy hears only a part of it."""
_NEVER = -1000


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


class SelfPlay:
    """`model` is the one to train: it shares the given model's policy, and has a briefed critic."""

    def __init__(self, model: Model, deals: int, seed: int, guests: Sequence[Model] = ()) -> None:
        self.simulator, self._dealer = Simulator(deals), Dealer(seed)
        self._rng = np.random.default_rng(seed)
        self.league = League(model, guests, deals, self._rng)
        self._refill()
        self.deals = 0
        self._lineup_size = self.league.lineup(self.simulator, self.simulator.rows)[0].size
        self.model = model._replace(critic=briefed(model.critic, self._lineup_size))

    def for_play(self, trained: Model) -> Model:
        """A model of the form that is saved, from one of the form of `model`."""
        return trained._replace(critic=unbriefed(trained.critic, self._lineup_size))

    def gather(self, steps: int, trace: float) -> list[Step]:
        """The returns are those of Retrace (Munos and others, 2016), and `trace` is its λ."""
        self.league.rotate()
        turns = [self._turn() for _ in range(steps)]
        gathered, outcome = [], turns[-1].judged
        for turn in reversed(turns):
            surprise = turn.goes_on[:, None] * (outcome - turn.judged)
            outcome = turn.expected + trace * turn.typicality[:, None] * surprise
            chairs = self.simulator.rows[:, None], turn.seats
            movers = _SURPRISE_SHARE * surprise[chairs][turn.decisions.deals, 0]
            returns = (outcome - turn.standing)[chairs].astype(np.float32)
            gathered.append(Step(turn.decisions, movers, turn.briefing, returns))
        return gathered

    def skip(self, steps: int) -> None:
        """Play on, and learn nothing."""
        for _ in range(steps):
            _context, _choices, options, short = self._consider()
            self._play(options.at(short.chosen))

    def _turn(self) -> _Turn:
        simulator = self.simulator
        seats, standing = simulator.seats(), simulator.standing() / POINTS_A_UNIT
        seen = self._briefing(simulator, simulator.rows)
        context, choices, options, short = self._consider()
        after = simulator.copy_of(short.row)
        after.play(options._replace(row=after.rows))
        after.pass_where_outgunned()
        verdicts = activations(self.model.critic, self._briefing(after, short.row))[-1]
        worths = standing_after(verdicts, after) / POINTS_A_UNIT
        decisions = _decisions(context, choices, short, worths[after.rows, seats[short.row, 0]])
        expected = np.add.reduceat(short.chance[:, None] * worths, starts_of(short.row))
        typicality = np.minimum(short.chance / short.weight, 1)[short.chosen]
        self._play(options.at(short.chosen))
        goes_on = ~after.ended[short.chosen]
        return _Turn(decisions, seen, seats, standing, expected, worths[short.chosen], typicality, goes_on)

    def _briefing(self, simulator: Simulator, deals: Array) -> Array:
        return briefing(simulator, self.league.lineup(simulator, deals))

    def _consider(self) -> tuple[Array, Array, Options, Shortlist]:
        """The features of every deal, and those of the listed options. The league lists only its move."""
        positions = self.simulator.positions()
        options = options_of(positions)
        context, choices = features_of(positions, options)
        scores = self.model.scores(context, choices, options.row)
        for theirs, picks in self.league.moves(self.simulator, context, choices, options):
            scores[theirs] = _NEVER
            scores[picks] = 0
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


def briefed(critic: Layers, lineup_size: int) -> Layers:
    """A critic that judges as this one does, until it learns what the lineup means."""
    first, *rest = critic
    return [np.insert(first, [-1] * lineup_size, 0, axis=0), *rest]


def unbriefed(critic: Layers, lineup_size: int) -> Layers:
    first, *rest = critic
    return [np.delete(first, slice(-1 - lineup_size, -1), axis=0), *rest]
