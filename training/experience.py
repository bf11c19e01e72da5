"""Playing the policy against itself, and working out how much better than expected each move turned out."""

from typing import NamedTuple

import numpy as np

from games.bots.learned.features import features_of, public_features, side_by_side
from games.bots.learned.hand_features import hand_features
from games.bots.learned.holdings import Array
from games.bots.learned.network import Layers, Policy, activations
from games.bots.learned.options import options_of

from .dealing import Dealer
from .simulator import SEATS, Tables

POINTS_A_UNIT = 100
# Options this unlikely have next to no gradient, and leaving them out makes learning several times faster.
_NEGLIGIBLE = 0.003


class Decisions(NamedTuple):
    """The tables at which the policy was in doubt, with the options that it took seriously."""

    tables: Array
    context: Array
    choices: Array
    row: Array
    chosen: Array
    log_chance: Array


class Step(NamedTuple):
    """One move at every table."""

    decisions: Decisions
    open_cards: Array
    """The critic's input."""
    returns: Array
    """By chair: the critic's target."""
    advantage: Array


def starts_of(row: Array) -> Array:
    """Where each position's options begin."""
    return np.flatnonzero(np.diff(row, prepend=-1))


def log_chances(scores: Array, row: Array) -> Array:
    starts = starts_of(row)
    shifted = scores - np.maximum.reduceat(scores, starts)[row]
    logs: Array = np.maximum(shifted - np.log(np.add.reduceat(np.exp(shifted), starts))[row], -30)
    return logs


def best_of(scores: Array, row: Array) -> Array:
    """The index of each position's highest score."""
    tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts_of(row))[row])
    return tops[starts_of(row[tops])]


def open_cards(tables: Tables) -> Array:
    """What the critic sees: every hand. That makes its estimates sharp, and it is never used in play."""
    rows, seats = tables.rows[:, None], tables.seats()
    hands = tables.hands[rows, seats].reshape(4 * len(rows), -1)
    strength = tables.top_strength(rows, seats)
    return side_by_side(
        hand_features(hands, tables.scheme.repeat(4), tables.kickers.repeat(4)).reshape(len(rows), -1),
        public_features(tables.positions()),
        strength > tables.table.strength[:, None],
        strength[:, :, None] > strength[:, None, :],
    )


class SelfPlay:
    def __init__(self, policy: Policy, critic: Layers, tables: int, seed: int) -> None:
        self._policy, self._critic = policy, critic
        self._tables, self._dealer = Tables(tables), Dealer(seed)
        self._rng = np.random.default_rng(seed)
        self._dealer.refill(self._tables)
        self.deals = 0

    def gather(self, steps: int, trace: float) -> list[Step]:
        """`trace` is the λ of generalised advantage estimation."""
        tables, history = self._tables, []
        for _ in range(steps):
            seen, seats = open_cards(tables), tables.seats()
            value, before = self._values(seen), tables.standing()
            decisions = self._move()
            reward = (tables.standing() - before) / POINTS_A_UNIT
            history.append((decisions, seen, seats, value, reward, ~tables.ended[:, None]))
            self.deals += int(tables.ended.sum())
            self._dealer.refill(tables)

        gathered = []
        ahead = self._values(open_cards(tables))
        for decisions, seen, seats, value, reward, goes_on in reversed(history):
            returns = reward + goes_on * ahead
            ahead = trace * returns + (1 - trace) * value
            chairs = tables.rows[:, None], seats
            advantage = (returns - value)[chairs][decisions.tables, 0]
            gathered.append(
                Step(decisions, seen, returns[chairs].astype(np.float32), advantage.astype(np.float32))
            )
        return gathered

    def _values(self, seen: Array) -> Array:
        """By seat."""
        values = np.zeros((len(seen), SEATS))
        values[self._tables.rows[:, None], self._tables.seats()] = activations(self._critic, seen)[-1]
        values[:, -1] = 0
        return values

    def _move(self) -> Decisions:
        positions = self._tables.positions()
        options = options_of(positions)
        context, choices = features_of(positions, options)
        scores = self._policy.scores(context, choices, options.row)
        chosen = best_of(scores + self._rng.gumbel(size=len(scores)), options.row)
        self._tables.play(options.at(chosen))
        self._tables.pass_where_outgunned()

        serious = log_chances(scores, options.row) > np.log(_NEGLIGIBLE)
        serious[chosen] = True
        in_doubt = np.bincount(options.row[serious]) > 1
        kept = np.flatnonzero(serious & in_doubt[options.row])
        row = (in_doubt.cumsum() - 1)[options.row[kept]]
        picks = np.searchsorted(kept, chosen[in_doubt])
        log_chance = log_chances(scores[kept], row)[picks]
        return Decisions(np.flatnonzero(in_doubt), context[in_doubt], choices[kept], row, picks, log_chance)
