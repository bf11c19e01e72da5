"""Playing the policy against itself and the league, and judging how each move turned out."""

from typing import NamedTuple

import numpy as np

from games.bots.learned.critic import POINTS_A_UNIT, open_cards, prospects
from games.bots.learned.features import features_of
from games.bots.learned.holdings import Array
from games.bots.learned.network import Model, best_of, starts_of
from games.bots.learned.options import options_of
from games.bots.learned.simulator import Simulator

from .dealing import Dealer
from .league import League

# Options this unlikely have next to no gradient, and leaving them out makes learning several times faster.
_NEGLIGIBLE = 0.003


class Decisions(NamedTuple):
    """The deals in which the policy was in doubt, with the options that it took seriously."""

    rows: Array
    context: Array
    choices: Array
    row: Array
    chosen: Array
    log_chance: Array


class Step(NamedTuple):
    """One move in every deal."""

    decisions: Decisions
    open_cards: Array
    """The critic's input."""
    returns: Array
    """By chair: the critic's target."""
    advantage: Array


def log_chances(scores: Array, row: Array) -> Array:
    starts = starts_of(row)
    shifted = scores - np.maximum.reduceat(scores, starts)[row]
    logs: Array = np.maximum(shifted - np.log(np.add.reduceat(np.exp(shifted), starts))[row], -30)
    return logs


class SelfPlay:
    def __init__(self, model: Model, deals: int, seed: int) -> None:
        self._model = model
        self.simulator, self._dealer = Simulator(deals), Dealer(seed)
        self._rng = np.random.default_rng(seed)
        self.league = League(model, deals, self._rng)
        self._refill()
        self.deals = 0

    def gather(self, steps: int, trace: float) -> list[Step]:
        """`trace` is the λ of generalised advantage estimation."""
        simulator, history = self.simulator, []
        self.league.rotate()
        for _ in range(steps):
            seen, seats = open_cards(simulator), simulator.seats()
            value, before = prospects(self._model.critic, simulator, seen), simulator.standing()
            decisions = self._move()
            reward = (simulator.standing() - before) / POINTS_A_UNIT
            history.append((decisions, seen, seats, value, reward, ~simulator.ended[:, None]))
            self.deals += int(simulator.ended.sum())
            self._refill()

        gathered = []
        ahead = prospects(self._model.critic, simulator, open_cards(simulator))
        for decisions, seen, seats, value, reward, goes_on in reversed(history):
            returns = reward + goes_on * ahead
            ahead = trace * returns + (1 - trace) * value
            chairs = simulator.rows[:, None], seats
            advantage = (returns - value)[chairs][decisions.rows, 0]
            gathered.append(
                Step(decisions, seen, returns[chairs].astype(np.float32), advantage.astype(np.float32))
            )
        return gathered

    def skip(self, steps: int) -> None:
        """Play on, and learn nothing."""
        for _ in range(steps):
            self._move()
            self._refill()

    def _refill(self) -> None:
        self.league.seat(np.flatnonzero(self.simulator.ended))
        self._dealer.refill(self.simulator)

    def _move(self) -> Decisions:
        positions = self.simulator.positions()
        options = options_of(positions)
        context, choices = features_of(positions, options)
        scores = self._model.scores(context, choices, options.row)
        leagues_turn = self.league.to_move(self.simulator)
        theirs = np.flatnonzero(leagues_turn[options.row])
        scores[theirs] = self.league.scores(positions.hand, context, choices[theirs], options.at(theirs))
        chosen = best_of(scores + self._rng.gumbel(size=len(scores)), options.row)
        self.simulator.play(options.at(chosen))
        self.simulator.pass_where_outgunned()

        serious = log_chances(scores, options.row) > np.log(_NEGLIGIBLE)
        serious[chosen] = True
        in_doubt = (np.bincount(options.row[serious]) > 1) & ~leagues_turn
        kept = np.flatnonzero(serious & in_doubt[options.row])
        row = (in_doubt.cumsum() - 1)[options.row[kept]]
        picks = np.searchsorted(kept, chosen[in_doubt])
        log_chance = log_chances(scores[kept], row)[picks]
        return Decisions(np.flatnonzero(in_doubt), context[in_doubt], choices[kept], row, picks, log_chance)
