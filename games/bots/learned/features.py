"""The network's inputs: one row for each position, and one for each option in it."""

import numpy as np

from games.engine import Rules

from .counting import count_cards
from .hand_features import hand_features
from .holdings import BONUS, RANK_POINTS, SCHEMES, TONGZI_COUNT, TOTAL, XI_COUNT, Array, Kind, tier_of
from .options import Options
from .positions import NOBODY, Plays, Positions, Terms

_SIZE_STEPS = np.array([1, 2, 3, 5, 8, 13, 20])
_POINT_STEPS = np.array([0, 10, 25, 50, 90])
_KINDS = np.eye(Kind.COUNT, dtype=np.float32)
_TIERS = np.tri(8, 7, k=-1, dtype=np.float32)
_GAMES = [("three_decks", True), ("four_decks", False), ("happy_xi", False), ("happy_xi", True)]
_GAME_OF = np.array([[(rules.mode, rules.pays_tongzi) == game for game in _GAMES] for rules in SCHEMES])
_PAYING_TONGZIS = (BONUS[:, Kind.TONGZI] == 100).sum(1)
_STANDARD = Terms.of(Rules("four_decks", 4))


def features_of(positions: Positions, options: Options) -> tuple[Array, Array]:
    count = count_cards(positions)
    unseen = TOTAL[positions.unseen]
    context = side_by_side(
        hand_features(positions.hand, positions.terms),
        public_features(positions),
        count.safety(np.arange(len(unseen)), positions.to_beat),
        unseen / 8,
        unseen @ RANK_POINTS / 200,
        (TONGZI_COUNT + XI_COUNT)[positions.unseen] / 3,
        count.expected / 3,
        np.sqrt(count.bigs) / 2,
        positions.played[:, 1:] > 0,
        positions.declined[:, 1:],
        house_features(positions),
    )
    row, plays = options.row, options.play
    terms = positions.terms.at(row)
    taken = (TOTAL[positions.hand][row] - TOTAL[options.left]).astype(np.float32)
    points = taken @ RANK_POINTS.astype(np.float32)
    safety = count.safety(row, plays) * (plays.kind != Kind.PASS)[:, None]
    holds = safety[:, 0] * safety[:, 2] * safety[:, 3] * safety[:, 5]
    choices = side_by_side(
        hand_features(options.left, terms),
        _play_features(plays, terms.scheme),
        taken / 3,
        taken.sum(1) / 8,
        points / 30,
        safety,
        holds,
        holds * (points + positions.trick_points[row]) / 50,
        holds * positions.pooled_bonus[row] / 100,
        (1 - holds) * terms.xi_accumulates * (plays.kind == Kind.XI),
    )
    return context, choices


def public_features(positions: Positions) -> Array:
    """The rules and the table, which every seat sees."""
    terms = positions.terms
    return side_by_side(
        _GAME_OF[terms.scheme],
        terms.players[:, None] == np.arange(2, 5),
        terms.kickers == 0,
        terms.must_beat,
        positions.sizes / 20,
        positions.sizes == 0,
        (positions.sizes[..., None] <= _SIZE_STEPS) & (positions.sizes[..., None] > 0),
        _play_features(positions.to_beat, terms.scheme),
        positions.table_chair[:, None] == np.arange(1, NOBODY),
        positions.trick_points / 50,
        positions.trick_points[:, None] > _POINT_STEPS,
        positions.first_out[:, None] == np.arange(1, NOBODY),
        positions.closing,
    )


def house_features(positions: Positions) -> Array:
    """The regional options. Each is 0 in the standard game."""
    terms = positions.terms
    return side_by_side(
        1 - terms.dizha,
        1 - terms.suit_order,
        terms.plane_top - _STANDARD.plane_top,
        terms.xi_accumulates,
        positions.pooled_bonus / 200,
        (terms.place_unit / _STANDARD.place_unit - 1) * (terms.players == 4),
        np.maximum(_PAYING_TONGZIS[terms.scheme] - 1, 0) / 8,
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
