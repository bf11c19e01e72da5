"""Dealing the unseen cards in ways that fit what each chair has played."""

from itertools import product
from math import factorial, prod

import numpy as np

from .holdings import CODES, RANK_COUNT, STACKS, SUIT_UNITS, Array
from .positions import ME, Positions

_FACES, _COPIES = 4 * RANK_COUNT, 4
_SPLITS = np.array([split for split in product(range(_COPIES + 1), repeat=4) if sum(split) <= _COPIES])
"""The ways to share the copies of one face among the four chairs."""
_WAYS = np.array([factorial(sum(split)) / prod(map(factorial, split)) for split in _SPLITS])
# A player who has played a rank may well hold a 筒子 of it still, but seldom an odd card.
_ODDS_AFTER_PLAYING = np.array([1, 0.025, 0.025, 0.35, 0.35])
"""By the size of a stack of identical cards."""
_DRAFTS_A_GUESS = 10


def guess_hands(position: Positions, count: int, rng: np.random.Generator) -> Array:
    """Holdings by guess, chair and rank, for a batch of one position. The mover's own are the true ones."""
    unseen = STACKS[position.unseen[0]].ravel()
    # Until the end, the mover's chair stands for the cards set aside.
    sizes = position.sizes[0].copy()
    sizes[ME] = unseen.sum() - sizes[ME + 1 :].sum()
    has_played = (position.played[0] > 0).T.repeat(4, axis=0)
    has_played[:, ME] = False
    drafts = _drafts(_split_chances(unseen, sizes, has_played), count * _DRAFTS_A_GUESS, rng)
    misfit = np.abs(drafts.sum(1) - sizes).sum(1)
    stacks = _fitted(drafts[np.argsort(misfit, kind="stable")[:count]], sizes, has_played, rng)
    hands: Array = stacks.transpose(0, 2, 1).reshape(count, 4, RANK_COUNT, 4) @ SUIT_UNITS
    hands += position.hand[0] // CODES * CODES
    hands[:, ME] = position.hand[0]
    return hands


def _split_chances(unseen: Array, sizes: Array, has_played: Array) -> Array:
    """By face and split, scaled so that each chair gets its number of cards on average."""
    unlikely = np.exp(has_played @ np.log(_ODDS_AFTER_PLAYING)[_SPLITS].T)
    weights = _WAYS * unlikely * (_SPLITS.sum(1) == unseen[:, None])
    pull = sizes / max(sizes.sum(), 1)
    for _ in range(8):
        chances: Array = weights * (pull**_SPLITS).prod(1)
        chances /= chances.sum(1, keepdims=True)
        pull *= (sizes / (chances.sum(0) @ _SPLITS + 1e-9)) ** 0.7
    return chances


def _drafts(chances: Array, count: int, rng: np.random.Generator) -> Array:
    """Stacks by draft, face and chair. Each face is drawn alone, so the hands' sizes are only about right."""
    faces = np.arange(_FACES)
    drawn = np.searchsorted(chances.cumsum(), rng.uniform(1e-9, 1 - 1e-9, (count, _FACES)) + faces)
    return _SPLITS.take(drawn % len(_SPLITS), axis=0)


def _fitted(stacks: Array, sizes: Array, has_played: Array, rng: np.random.Generator) -> Array:
    """Moves cards from chairs with too many to chairs with too few, the least likely ones first."""
    excess = stacks.sum(1) - sizes
    while len(rows := np.flatnonzero(excess.any(1))):
        giver, taker = excess[rows].argmax(1), excess[rows].argmin(1)
        held = stacks[rows, :, giver]
        oddness = np.where(held < 3, 1 + 2 * has_played.T[giver], 0.3) / (1 + 4 * has_played.T[taker])
        face = (rng.uniform(0.1, 1, held.shape) * oddness * (held > 0)).argmax(1)
        for chair, change in (giver, -1), (taker, 1):
            stacks[rows, face, chair] += change
            excess[rows, chair] += change
    return stacks
