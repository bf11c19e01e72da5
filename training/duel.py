"""Two policies against each other in the simulator: quick enough to follow a run by."""

from typing import NamedTuple

import numpy as np

from games.bots.learned.blunders import blunders
from games.bots.learned.features import features_of
from games.bots.learned.holdings import TOTAL, Array, Kind
from games.bots.learned.network import Model, best_of
from games.bots.learned.options import Options, options_of
from games.bots.learned.positions import Positions

from .dealing import freshly_dealt
from .league import are_visitors_chairs, scores_among

HABITS = ("passes when it could beat", "plays a bomb or better when it could", "leads three cards or more")


class Duel(NamedTuple):
    lead: float
    """The challenger's, in points a deal."""
    margin: float
    """Of the 95% interval."""
    habits: dict[str, tuple[float, float]]
    """How often the challenger has each, and the other."""

    def __str__(self) -> str:
        return f"{self.lead:+.1f} ± {self.margin:.1f} points a deal"


def duel(challenger: Model, other: Model, deals: int, seed: int) -> Duel:
    """Each deal is played twice, with side 0 given to each in turn."""
    dealt = freshly_dealt(deals, seed)
    simulator = dealt.copy_of(np.tile(dealt.rows, 2))
    tallies = np.zeros((2, 2, len(HABITS)))
    while len(live := np.flatnonzero(~simulator.ended)):
        positions = simulator.positions().at(live)
        options = options_of(positions)
        features, avoided = features_of(positions, options), blunders(positions, options)
        is_others = (are_visitors_chairs(simulator)[live, 0] == (live < deals))[options.row]
        for who, model in enumerate((challenger, other)):
            if len(own := np.flatnonzero(is_others == who)):
                scores, row = scores_among(own, model, *features, options)
                moves = options.at(own[best_of(scores - 1000 * avoided[own], row)])
                tallies[who] += _tally(positions, options, moves)
                simulator.play(moves._replace(row=live[moves.row]))
    as_challenger, as_other = simulator.standing()[:, 0].reshape(2, deals)
    leads = (as_challenger - as_other) / 2
    shares = (tallies[:, 0] / np.maximum(tallies[:, 1], 1)).round(3).T.tolist()
    margin = 1.96 * leads.std() / np.sqrt(deals)
    return Duel(float(leads.mean()), float(margin), dict(zip(HABITS, map(tuple, shares), strict=True)))


def _tally(positions: Positions, options: Options, moves: Options) -> Array:
    """For each habit: how often it showed, and how often it could have."""
    leads = positions.to_beat.kind[moves.row] == Kind.PASS
    could_beat = ~leads & np.isin(moves.row, options.row[options.play.kind != Kind.PASS])
    could_bomb = np.isin(moves.row, options.row[options.play.strength > 0])
    shed = TOTAL[positions.hand[moves.row]].sum(1) - TOTAL[moves.left].sum(1)
    showed = could_beat & (moves.play.kind == Kind.PASS), moves.play.strength > 0, leads & (shed >= 3)
    counts: Array = np.sum([showed, (could_beat, could_bomb, leads)], axis=2)
    return counts
