"""What the rules of each position say, as arrays. Every entry is asked of the engine."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.engine import Rules
from games.engine.cards import FIVE

from .holdings import Array, scheme_of


class Terms(NamedTuple):
    scheme: Array
    players: Array
    kickers: Array
    """How many each triple may carry."""
    must_beat: Array
    dizha: Array
    suit_order: Array
    pair_run_top: Array
    plane_top: Array
    xi_accumulates: Array
    place_unit: Array

    @classmethod
    def of(cls, rules: Rules) -> "Terms":
        """A batch of one."""
        return cls(*terms_column(rules)[:, None])

    def at(self, rows: Array) -> "Terms":
        return Terms(*(column[rows] for column in self))


@lru_cache(maxsize=4096)
def terms_column(rules: Rules) -> Array:
    """One number for each field of `Terms`."""
    return np.array(
        [
            scheme_of(rules),
            rules.players,
            rules.kickers_a_triple,
            rules.must_beat,
            rules.has_dizha,
            rules.suit_order,
            rules.run_top(2) - FIVE,
            rules.run_top(3) - FIVE,
            rules.xi_accumulates and "xi_accumulates" not in rules.idle_options,
            rules.place_unit,
        ]
    )
