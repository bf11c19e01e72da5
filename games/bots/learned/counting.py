"""Card counting: what the other chairs are likely to hold, and how likely they are to beat a play."""

from math import comb
from typing import NamedTuple

import numpy as np

from .holdings import CODES, RANK_COUNT, STACKS, TOTAL, Array, Kind, tier_of
from .positions import Plays, Positions

_STEPS = 24
_ORDINARY_ROWS, _ROWS = 3, 10
_ROW_OF = np.array([0, 0, 1, 1, 2, 2, 0, 0, 0, 0])
# People play a rank all at once, so a chair that has played one seldom holds more of it.
_AFTER_PLAYING_A_RANK = 0.25


def _odds() -> Array:
    """By a chair's share of an unseen holding: its odds of a single, pair, triple, and of each big tier."""
    share = np.linspace(0, 1, _STEPS + 1)[:, None, None]
    unseen, held = np.arange(17)[:, None], np.arange(17)
    ways = np.array([[comb(total, count) for count in range(17)] for total in range(17)])
    exactly = ways * share**held * (1 - share) ** np.maximum(unseen - held, 0)
    of_rank, of_face = exactly[:, TOTAL[:CODES]], exactly[:, STACKS[:CODES]].sum(2)
    spans = [(1, 4), (2, 4), (3, 4), (4, 5), (5, 6), (6, 7), (7, 8), (8, 17)]
    rows = [of_rank[..., low:high].sum(-1) for low, high in spans] + [of_face[..., 3], of_face[..., 4]]
    return np.stack(rows, axis=-1).reshape(-1, _ROWS).astype(np.float32)


def _tallies() -> Array:
    """Turns odds by rank and row into the expected number of plays above each, then of each tier and up."""
    rank, row = np.divmod(np.arange(RANK_COUNT * _ROWS), _ROWS)
    higher = (row[:, None] == row) & (rank[:, None] > rank)
    bigger = (row[:, None] > row) & (row >= _ORDINARY_ROWS)
    tiers = row[:, None] >= np.arange(_ORDINARY_ROWS, _ROWS)
    return np.concatenate([higher | bigger, tiers], axis=1, dtype=np.float32)


_ODDS, _TALLIES = _odds(), _tallies()


class Count(NamedTuple):
    """Each array is by position, then by the three other chairs."""

    expected: Array
    """Cards of each rank."""
    above: Array
    """Plays above each rank and row."""
    bigs: Array
    """Bombs and better of each tier and up."""

    def safety(self, row: Array, plays: Plays) -> Array:
        """The chance that each chair can't follow these plays in kind, then that it can't bomb them."""
        big = plays.kind >= Kind.BOMB
        column = plays.rank * _ROWS + np.where(
            big, _ORDINARY_ROWS + tier_of(plays.strength), _ROW_OF[plays.kind]
        )
        above = self.above[row, :, column]
        in_kind = above * (~big / np.maximum(plays.length, 1) ** 2)[:, None]
        bombing = np.where(big[:, None], above, self.bigs[row, :, 0])
        chances: Array = np.exp(-np.concatenate([in_kind, bombing], axis=1, dtype=np.float32))
        return chances


def count_cards(positions: Positions) -> Count:
    unseen = TOTAL[positions.unseen].astype(np.float32)
    # The mover's own chair stands for the cards set aside.
    sizes = positions.sizes.astype(np.float32)
    sizes[:, 0] = unseen.sum(1) - sizes[:, 1:].sum(1)
    shares = np.where(positions.played > 0, np.float32(_AFTER_PLAYING_A_RANK), np.float32(1))
    shares[:, 0] = 1
    for _ in range(3):
        shares *= (sizes / (np.einsum("pcr,pr->pc", shares, unseen) + 1e-6))[..., None]
        shares /= shares.sum(1, keepdims=True) + 1e-6
    others = shares[:, 1:]
    index = np.rint(others * _STEPS).astype(int) * CODES + (positions.unseen % CODES)[:, None]
    odds = _ODDS.take(index, axis=0).reshape(-1, RANK_COUNT * _ROWS)
    tallies = (odds @ _TALLIES).reshape(len(unseen), 3, -1)
    return Count(
        others * unseen[:, None], tallies[..., : RANK_COUNT * _ROWS], tallies[..., RANK_COUNT * _ROWS :]
    )
