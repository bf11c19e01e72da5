"""A hand described for the network: rank by rank, in sums, and by how fast it can be played out."""

import numpy as np

from .holdings import (
    BONUS,
    DIZHA_IS_BEST,
    HOLDINGS,
    KEEPS_DIZHA,
    LOOSE,
    RANK_COUNT,
    RANK_INDEX,
    RANK_POINTS,
    SCHEMES,
    TONGZI_COUNT,
    TOTAL,
    XI_COUNT,
    Array,
    Kind,
)
from .positions import Terms

_BOMB_LEVELS = ((4, 0), (4, 4), (4, 8), (5, 0), (5, 6), (6, 0), (7, 0))
_TONGZI_LEVELS = (0, 4, 8, 10)
_MASKED = LOOSE == 2, LOOSE == 3, LOOSE >= 3, TOTAL >= 3
_MASK_BYTES = 2 * len(_MASKED)

HELD_BONUS = (
    BONUS[:, Kind.TONGZI, :, None] * TONGZI_COUNT
    + BONUS[:, Kind.XI, :, None] * XI_COUNT
    + BONUS[:, Kind.DIZHA, :, None] * KEEPS_DIZHA
)
"""By scheme, rank and holding."""

_BY_RANK = np.stack(
    [
        LOOSE == 1,
        LOOSE == 2,
        LOOSE == 3,
        LOOSE >= 4,
        np.maximum(LOOSE - 4, 0),
        TONGZI_COUNT,
        XI_COUNT + KEEPS_DIZHA,
    ],
    axis=1,
).astype(np.uint8)


def _sums() -> tuple[Array, Array]:
    """Counts that add up over the ranks of a hand, by rank, scheme and holding; and a scale for each."""
    rank = RANK_INDEX[:, None]
    points = RANK_POINTS[:, None] // 5
    best = XI_COUNT + (KEEPS_DIZHA & DIZHA_IS_BEST)
    above_bombs = TONGZI_COUNT + XI_COUNT + KEEPS_DIZHA
    bombs = [
        above_bombs + ((LOOSE >= 4) & (size * 16 + low <= LOOSE * 16 + rank)) for size, low in _BOMB_LEVELS
    ]
    columns: list[tuple[Array, float]] = [
        *((count == LOOSE, 0.5) for count in (1, 2, 3)),
        *((bigs, 0.4) for bigs in bombs),
        *((best + TONGZI_COUNT * (rank >= low), 0.7) for low in _TONGZI_LEVELS),
        (best, 1),
        *(((count == LOOSE) & (rank < below), 0.7) for count in (1, 2, 3) for below in (4, 7, 10)),
        (points * LOOSE * (LOOSE < 4), 0.15),
        (points * LOOSE * (LOOSE >= 4), 0.1),
        (points * (TOTAL - LOOSE), 0.15),
        (HELD_BONUS // 100, 0.4),
        (TOTAL, 0.06),
        # A bit mask of ranks takes two bytes.
        *((held * ((1 << rank) >> shift & 255), 0) for held in _MASKED for shift in (0, 8)),
    ]
    lookup = np.zeros((len(SCHEMES), RANK_COUNT, HOLDINGS, len(columns)), np.uint8)
    for index, (counts, _) in enumerate(columns):
        lookup[..., index] = counts
    return lookup.reshape(-1, len(columns)), np.array([scale for _, scale in columns[:-_MASK_BYTES]])


_SUMS, _SUM_SCALES = _sums()
_JOINED = np.array([(mask & mask >> 1).bit_count() for mask in range(1 << RANK_COUNT)], np.int16)
"""By bit mask of ranks: how many turns are saved by playing neighbours together."""
_LONGEST = np.array([max(map(len, f"{mask:b}".split("0"))) for mask in range(1 << RANK_COUNT)], np.int16)
"""By bit mask of ranks: the longest run."""
_PACE_SCALES = [0.7, 0.7, 0.6, 0.15, 0.3, 0.3, 1, 1, 1, 1] + [0.3, 0.1, 1, 0.2] * 2
_SCALES = np.concatenate(
    [np.ones(RANK_COUNT * _BY_RANK.shape[1]), _SUM_SCALES, _PACE_SCALES], dtype=np.float32
)


def hand_features(hands: Array, terms: Terms) -> Array:
    index = (hands + (terms.scheme[:, None] * RANK_COUNT + RANK_INDEX) * HOLDINGS).T
    sums = _SUMS.take(index, axis=0).sum(0, dtype=np.uint8)
    singles, pairs, triples, bigs = sums[:, :4].T.astype(np.int16)
    masks = np.ascontiguousarray(sums[:, -_MASK_BYTES:]).view("<u2").T
    runs = _JOINED[masks[0] & (2 << terms.pair_run_top) - 1]
    plane_masks = masks[1:] & (2 << terms.plane_top) - 1
    planes = _JOINED[plane_masks[0]]
    room = triples * terms.kickers
    bare_singles = np.maximum(singles - room, 0)
    bare_pairs = np.maximum(pairs - np.maximum(room - singles, 0) // 2, 0)
    small_turns = bare_singles + np.minimum(bare_pairs, pairs - runs) + triples - planes
    turns = small_turns + bigs
    pace = [runs, planes, bare_singles, turns, small_turns, np.maximum(bigs - small_turns, 0)]
    pace += [turns == 0, turns <= 1, turns <= 2, small_turns <= 1]
    size = sums[:, -_MASK_BYTES - 1]
    # The longest plane that spares the 筒子, and the longest of all, with what its fullest wings would leave.
    for length in _LONGEST[plane_masks[1:]]:
        wings = length * terms.kickers
        left = np.maximum(size - 3 * length - wings, 0)
        pace += [length, np.minimum(left, 20), left == 0, np.maximum(singles + 2 * pairs - wings, 0)]
    by_rank = _BY_RANK.take(hands, axis=0).reshape(len(hands), -1)
    parts = [by_rank, sums[:, :-_MASK_BYTES], np.array(pace, np.uint8).T]
    features: Array = np.concatenate(parts, axis=1) * _SCALES
    return features
