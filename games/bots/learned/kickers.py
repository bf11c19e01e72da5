"""The choices of kickers and wings that are worth weighing. There are far too many to list them all."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .holdings import RANK_COUNT, RANK_INDEX, Array

_SINGLES, _PAIRS, _TRIPLES, _BOMBS = _SIZES = range(4)
_FIVE, _TEN, _QUEEN, _KING, _TWO = 0, 5, 7, 8, 10
_ALL, _LOW, _BELOW_TWO = range(RANK_COUNT), range(_QUEEN), range(_TWO)
_PLAIN = [rank for rank in _BELOW_TWO if rank not in (_FIVE, _TEN, _KING)]
_SMALL = _SINGLES, _PAIRS, _TRIPLES


def _groups(sizes: Iterable[int], ranks: Iterable[int]) -> list[int]:
    """A number for each size of each rank, size by size."""
    return [size * RANK_COUNT + rank for size in sizes for rank in ranks]


class _Way(NamedTuple):
    """Take the groups of loose cards in this order, until the play has no more room."""

    groups: list[int]
    splits_the_last: bool = True


# Picked from some 200 such ways, to lose little of what the policy would choose from all. Best first.
_WAYS = [
    _Way([]),
    _Way(_groups(_SMALL, _ALL)),
    _Way([group for rank in _BELOW_TWO for group in _groups(_SMALL, [rank])]),
    _Way(_groups(_SIZES, _ALL), splits_the_last=False),
    _Way(_groups(_SMALL, (_TEN, _KING, _FIVE)) + _groups(_SMALL, _PLAIN)),
    _Way(_groups((_PAIRS, _SINGLES), _ALL)),
    _Way(_groups(_SMALL, _BELOW_TWO[::-1])),
    _Way(_groups((_SINGLES, _TRIPLES, _PAIRS), _LOW)),
    _Way(_groups((_SINGLES, _PAIRS, _BOMBS), _BELOW_TWO)),
    _Way(_groups(_SIZES, (_FIVE, _TEN, _KING)) + _groups(_SIZES, _PLAIN)),
    _Way(_groups(_SMALL, _PLAIN)),
]
WAYS = len(_WAYS)

_GROUPS = _groups(_SIZES, _ALL)
_USES = np.array([[group in way.groups for group in _GROUPS] for way in _WAYS], np.float32)
_KEEPS_WHOLE = np.array([not way.splits_the_last for way in _WAYS])
_COMES_BEFORE = np.array(
    [
        [group in order and earlier in order[: order.index(group)] for order, _ in _WAYS for group in _GROUPS]
        for earlier in _GROUPS
    ],
    np.float32,
)
_OFFERED = np.array(
    [[(min(count, 4) == size + 1) * count for size in _SIZES] for count in range(17)], np.float32
)
"""By a rank's loose cards and a size of group: how many cards that group holds."""
_EARLIER_WAY = np.tri(WAYS, k=-1, dtype=bool)


def kickers_from(loose: Array, room: Array, ways: int) -> tuple[Array, Array]:
    """The distinct choices: for each, the row of `loose` that it suits and its counts by rank."""
    offered = _OFFERED[loose].transpose(0, 2, 1).reshape(len(loose), len(_GROUPS))
    used_up = (offered @ _COMES_BEFORE[:, : ways * len(_GROUPS)]).reshape(len(loose), ways, len(_GROUPS))
    free = np.maximum(room.astype(np.float32)[:, None, None] - used_up, 0)
    taken = np.minimum(free, offered[:, None] * _USES[:ways])
    whole = np.flatnonzero(_KEEPS_WHOLE[:ways])
    taken[:, whole] *= taken[:, whole] == offered[:, None]
    counts = taken.reshape(len(loose), ways, len(_SIZES), RANK_COUNT).sum(2).astype(int)
    keys = counts @ 17**RANK_INDEX
    repeats = ((keys[:, :, None] == keys[:, None, :]) & _EARLIER_WAY[:ways, :ways]).any(2)
    which, way = np.nonzero(~repeats)
    return which, counts[which, way]
