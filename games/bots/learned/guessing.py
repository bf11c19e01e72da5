"""Dealing the unseen cards as the play so far suggests: one chair after another, and rank by rank.

At each step a network says how much likelier than in a fair shuffle each kind of share is. People end on
triples and bombs, for one thing, where a shuffle would leave them odd cards.
"""

from math import comb, lgamma

import numpy as np

from .features import side_by_side
from .holdings import CODES, RANK_COUNT, RANK_INDEX, STACKS, TOTAL, Array
from .network import Layers, output_of
from .positions import ME, Positions

OTHER_CHAIRS = (1, 2, 3)

# A share is described by its size, and by whether it holds a 筒子 or a 喜.
_SIZES, _STACKINGS = 17, 3
SHARE_OF = TOTAL[:CODES] * _STACKINGS + np.maximum(STACKS[:CODES].max(1) - 2, 0)
SHARES = _SIZES * _STACKINGS
_SHARE_SIZE = np.arange(SHARES) // _STACKINGS
_NEVER = -1e4

_BY_SHARE = np.argsort(SHARE_OF, kind="stable")
_CHOOSE = np.array([[comb(total, taken) for taken in range(5)] for total in range(5)])
_WAYS = _CHOOSE[STACKS[:CODES, None], STACKS[_BY_SHARE]].prod(2)
"""By the holding that is left and a holding to take from it, in the order of `_BY_SHARE`."""
_RUNNING_WAYS = _WAYS.cumsum()
_SHARE_WAYS = _WAYS @ (SHARE_OF[_BY_SHARE, None] == np.arange(SHARES))
_WAYS_BEFORE = _SHARE_WAYS.cumsum().reshape(_SHARE_WAYS.shape) - _SHARE_WAYS
_LOG_SHARE_WAYS = np.where(_SHARE_WAYS, np.log(np.maximum(_SHARE_WAYS, 1)), _NEVER).astype(np.float32)
_LOG_FACTORIAL = np.array([lgamma(count + 1) for count in range(200)] + [-_NEVER] * 100, np.float32)
"""A negative index finds a huge value, which rules the choice out."""

_NEED_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 15])
_POOL_CLUES = side_by_side(
    TOTAL[:CODES] / 8, (STACKS[:CODES] >= 3).sum(1) / 2, (STACKS[:CODES] == 4).sum(1) / 2
)
_NEED_CLUES = side_by_side(np.arange(50) / 20, np.arange(50)[:, None] <= _NEED_STEPS)
SHARE_TRAITS = side_by_side(
    _SHARE_SIZE == 1, _SHARE_SIZE == 2, _SHARE_SIZE == 3, _SHARE_SIZE > 3, np.arange(SHARES) % _STACKINGS > 0
)
"""Summed over the ranks that a chair has been dealt so far, they are a clue to the next."""


def fixed_clues(positions: Positions, chair: int, pool: Array) -> Array:
    """By position and rank: what is known before the chair is dealt anything from `pool`."""
    played, sizes, terms = positions.played[:, chair], positions.sizes, positions.terms
    rivals = np.where((sizes > 0) & (np.arange(4) != chair), sizes, 50)
    of_chair = side_by_side(
        np.full((len(sizes), 1), chair) == OTHER_CHAIRS,
        terms.players[:, None] == (2, 3),
        terms.kickers == 0,
        terms.must_beat,
        positions.hand[:, 0] // CODES == 1,
        _NEED_CLUES[sizes[:, chair]],
        rivals.min(1) / 20,
        played.sum(1) / 20,
        played.sum(1) + sizes[:, chair] < 25,
        np.stack([(played == 1).sum(1), (played == 2).sum(1), (played == 3).sum(1), (played > 3).sum(1)], 1)
        / 3,
        positions.declined[:, chair],
        positions.table_chair == chair,
    )
    untouched = played == 0
    of_rank = np.stack(
        [
            *(played == count for count in range(4)),
            played / 5,
            sum_after(untouched) / 6,
            sum_after(TOTAL[pool] * untouched) / 40,
            sum_after(played == 1) / 2,
            sum_after(played == 2) / 2,
            sum_after(played == 3) / 2,
            (positions.played[:, chair + 1 :] == 0).sum(1) / 2,
        ],
        axis=2,
    )
    shape = len(sizes), RANK_COUNT
    ranks = np.broadcast_to(np.eye(RANK_COUNT), (*shape, RANK_COUNT))
    chairs = np.broadcast_to(of_chair[:, None], (*shape, of_chair.shape[1]))
    return np.concatenate([chairs, of_rank, ranks], axis=2, dtype=np.float32)


def step_clues(fixed: Array, pool: Array, need: Array, later: Array, traits: Array) -> Array:
    """`pool` is this rank's holding, and `later` counts the pool's cards of higher ranks."""
    fair = need / np.maximum(TOTAL[pool] + later, 1)
    return side_by_side(fixed, _POOL_CLUES[pool], _NEED_CLUES[need], later / 60, fair, traits / 2)


def fair_odds(pool: Array, need: Array, later: Array) -> Array:
    """By share: the logarithm of its odds in a fair shuffle."""
    still = need[:, None] - _SHARE_SIZE
    odds: Array = _LOG_SHARE_WAYS[pool] - _LOG_FACTORIAL[still] - _LOG_FACTORIAL[later[:, None] - still]
    return odds


def sum_after(by_rank: Array) -> Array:
    after: Array = by_rank.sum(1, keepdims=True) - by_rank.cumsum(1)
    return after


def guess_hands(guesser: Layers, position: Positions, count: int, rng: np.random.Generator) -> Array:
    """Holdings by guess, chair and rank, for a batch of one position. The mover's own are the true ones."""
    positions = position.at(np.zeros(count, int))
    pool, hands = positions.unseen % CODES, np.zeros((count, 4, RANK_COUNT), int)
    for chair in OTHER_CHAIRS:
        if size := position.sizes[0, chair]:
            takes_all = size == TOTAL[pool[0]].sum()
            hands[:, chair] = pool if takes_all else _dealt(guesser, positions, chair, pool, rng)
            pool = pool - hands[:, chair]
    hands += position.hand[0] // CODES * CODES
    hands[:, ME] = position.hand[0]
    return hands


def _dealt(guesser: Layers, positions: Positions, chair: int, pool: Array, rng: np.random.Generator) -> Array:
    fixed, later, need = (
        fixed_clues(positions, chair, pool),
        sum_after(TOTAL[pool]),
        positions.sizes[:, chair],
    )
    hands, traits = np.zeros_like(pool), np.zeros((len(pool), SHARE_TRAITS.shape[1]), np.float32)
    for rank in RANK_INDEX[pool.any(0)]:
        step = pool[:, rank], need, later[:, rank]
        odds = output_of(guesser, step_clues(fixed[:, rank], *step, traits)) + fair_odds(*step)
        running = np.exp(odds - odds.max(1, keepdims=True)).cumsum(1)
        share = (running > rng.random((len(pool), 1)) * running[:, -1:]).argmax(1)
        way = _WAYS_BEFORE[pool[:, rank], share] + rng.integers(_SHARE_WAYS[pool[:, rank], share])
        hands[:, rank] = _BY_SHARE[np.searchsorted(_RUNNING_WAYS, way, side="right") % CODES]
        need, traits = need - _SHARE_SIZE[share], traits + SHARE_TRAITS[share]
    return hands
