"""The network's inputs: one row for each position, and one for each option in it."""

import numpy as np

from .counting import count_cards
from .hand_features import hand_features
from .holdings import BONUS, RANK_POINTS, SCHEMES, TONGZI_COUNT, TOTAL, XI_COUNT, Array, Kind, tier_of
from .options import Options
from .positions import NOBODY, Plays, Positions

_SIZE_STEPS = np.array([1, 2, 3, 5, 8, 13, 20])
_POINT_STEPS = np.array([0, 10, 25, 50, 90])
_KINDS = np.eye(Kind.COUNT, dtype=np.float32)
_TIERS = np.tri(8, 7, k=-1, dtype=np.float32)


def features_of(positions: Positions, options: Options) -> tuple[Array, Array]:
    count = count_cards(positions)
    unseen = TOTAL[positions.unseen]
    context = side_by_side(
        hand_features(positions.hand, positions.scheme, positions.kickers),
        public_features(positions),
        count.safety(np.arange(len(unseen)), positions.to_beat),
        unseen / 8,
        unseen @ RANK_POINTS / 200,
        (TONGZI_COUNT + XI_COUNT)[positions.unseen] / 3,
        count.expected / 3,
        np.sqrt(count.bigs) / 2,
        positions.played[:, 1:] > 0,
        positions.declined[:, 1:],
    )
    row, plays = options.row, options.play
    scheme = positions.scheme[row]
    taken = (TOTAL[positions.hand][row] - TOTAL[options.left]).astype(np.float32)
    points = taken @ RANK_POINTS.astype(np.float32)
    safety = count.safety(row, plays) * (plays.kind != Kind.PASS)[:, None]
    holds = safety[:, 0] * safety[:, 2] * safety[:, 3] * safety[:, 5]
    choices = side_by_side(
        hand_features(options.left, scheme, positions.kickers[row]),
        _play_features(plays, scheme),
        taken / 3,
        taken.sum(1) / 8,
        points / 30,
        safety,
        holds,
        holds * (points + positions.trick_points[row]) / 50,
    )
    return context, choices


def public_features(positions: Positions) -> Array:
    """The rules and the table, which every seat sees."""
    return side_by_side(
        positions.scheme[:, None] == np.arange(len(SCHEMES)),
        positions.players[:, None] == np.arange(2, 5),
        ~positions.kickers,
        positions.must_beat,
        positions.sizes / 20,
        positions.sizes == 0,
        (positions.sizes[..., None] <= _SIZE_STEPS) & (positions.sizes[..., None] > 0),
        _play_features(positions.to_beat, positions.scheme),
        positions.table_chair[:, None] == np.arange(1, NOBODY),
        positions.trick_points / 50,
        positions.trick_points[:, None] > _POINT_STEPS,
        positions.first_out[:, None] == np.arange(1, NOBODY),
        positions.closing,
    )


def _play_features(plays: Plays, scheme: Array) -> Array:
    big = plays.strength > 0
    return side_by_side(
        _KINDS.take(plays.kind, axis=0),
        _TIERS.take((tier_of(plays.strength) + 1) * big, axis=0),
        plays.rank * big / 6,
        plays.rank * ~big / 6,
        plays.length / 3,
        BONUS[scheme, plays.kind, plays.rank] / 250,
    )


def side_by_side(*columns: Array) -> Array:
    return np.concatenate([column.reshape(len(column), -1) for column in columns], axis=1, dtype=np.float32)
