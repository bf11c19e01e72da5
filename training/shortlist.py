"""The few moves of each position that the critic is asked to judge, and the one that is then played."""

from typing import NamedTuple

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.network import best_of, starts_of

_BOLDNESS = 0.6
"""Moves are tried as if their scores were this much closer, so that second choices are learned about too."""
_SERIOUS_ODDS = 0.06
"""A move this likely is always listed. A less likely one is listed now and then, and counts for more."""


class Shortlist(NamedTuple):
    listed: Array
    """Indexes of options."""
    row: Array
    weight: Array
    """Each one's chance of being played."""
    chance: Array
    """The chance that the policy itself would give it."""
    chosen: Array
    """By position: an index into this list."""


def shortlist_of(scores: Array, row: Array, rng: np.random.Generator) -> Shortlist:
    tried = chances_of(_BOLDNESS * scores, row)
    is_listed = tried > _SERIOUS_ODDS * rng.random(len(tried))
    is_listed[best_of(scores, row)] = True
    listed, row = np.flatnonzero(is_listed), row[is_listed]
    weight = _shares(np.maximum(tried[listed], _SERIOUS_ODDS), row)
    chosen = best_of(np.log(weight) + rng.gumbel(size=len(row)), row)
    return Shortlist(listed, row, weight, chances_of(scores[listed], row), chosen)


def chances_of(scores: Array, row: Array) -> Array:
    shifted = scores - np.maximum.reduceat(scores, starts_of(row))[row]
    return _shares(np.exp(np.maximum(shifted, -30)), row)


def _shares(amounts: Array, row: Array) -> Array:
    shares: Array = amounts / np.add.reduceat(amounts, starts_of(row))[row]
    return shares
