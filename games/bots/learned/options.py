"""The moves worth weighing in each position. All are legal, and every position has at least one."""

from typing import NamedTuple

import numpy as np

from .holdings import (
    AFTER,
    BIG_AFTER,
    BIG_KINDS,
    BIG_STRENGTH,
    LOOSE,
    RANK_BITS,
    RANK_COUNT,
    RANK_INDEX,
    TOTAL,
    WIDTH_OF,
    Array,
    Kind,
)
from .kickers import WAYS, kickers_from
from .positions import ANY_SUIT, Plays, Positions


class Options(NamedTuple):
    row: Array
    """The position that each option belongs to."""
    play: Plays
    left: Array
    """The hand afterwards."""

    def at(self, picks: Array) -> "Options":
        return Options(self.row[picks], self.play.at(picks), self.left[picks])


_KIND, _TOP, _LENGTH = np.array(
    [(kind, top, 1) for kind in (Kind.SINGLE, Kind.PAIR, Kind.TRIPLE) for top in range(RANK_COUNT)]
    + [
        (kind, top, length)
        for kind in (Kind.PAIR_RUN, Kind.PLANE)
        for top in range(RANK_COUNT)
        for length in range(2, top + 2)
    ]
).T.copy()
"""Every ordinary shape that any rules could allow, without its kickers."""
_WIDTH = WIDTH_OF[_KIND]
_BODY = _WIDTH[:, None] * ((_TOP[:, None] >= RANK_INDEX) & ((_TOP - _LENGTH)[:, None] < RANK_INDEX))
_SPAN = ((_BODY > 0) @ RANK_BITS).astype(np.int16)
_ANSWERS = np.array(
    [
        [
            [
                (kind == Kind.PASS) | ((kind == _KIND) & (length == _LENGTH) & (rank < _TOP))
                for rank in RANK_INDEX
            ]
            for length in range(RANK_COUNT + 1)
        ]
        for kind in range(Kind.COUNT)
    ]
)
"""By the kind, length and rank on the table: which ordinary shapes may be played."""


def options_of(positions: Positions, kicker_ways: int = WAYS) -> Options:
    """Sorted by position."""
    parts = [*_ordinary(positions, kicker_ways), _big(positions)]
    can_beat = np.zeros(len(positions.hand), bool)
    for part in parts:
        can_beat[part.row] = True
    passers = np.flatnonzero(
        (positions.to_beat.kind != Kind.PASS) & ~(can_beat & (positions.terms.must_beat > 0))
    )
    parts.append(Options(passers, Plays(*np.zeros((4, len(passers)), int)), positions.hand[passers]))
    joined = Options(
        np.concatenate([part.row for part in parts]),
        Plays(*np.concatenate([part.play for part in parts], axis=1)),
        np.concatenate([part.left for part in parts]),
    )
    return joined.at(np.argsort(joined.row, kind="stable"))


def _big(positions: Positions) -> Options:
    strengths = BIG_STRENGTH.take(positions.hand, axis=0) + (4 * RANK_INDEX[:, None]).astype(np.int16)
    found = np.flatnonzero(strengths > positions.to_beat.strength.astype(np.int16)[:, None, None])
    row, rank, column = np.unravel_index(found, strengths.shape)
    left = positions.hand[row]
    left[np.arange(len(row)), rank] = BIG_AFTER[positions.hand[row, rank], column]
    strength = strengths.flat[found] | ANY_SUIT * (1 - positions.terms.suit_order[row])
    return Options(row, Plays(BIG_KINDS[column], rank, np.ones_like(rank), strength), left)


def _ordinary(positions: Positions, kicker_ways: int) -> list[Options]:
    """Singles, pairs, runs and kickers never come out of a 筒子 or better, but a plane's triples may."""
    to_beat, loose, total = positions.to_beat, LOOSE[positions.hand], TOTAL[positions.hand]
    short_of = np.stack([loose < 1, loose < 2, total < 3], axis=1) @ RANK_BITS
    held = (short_of.astype(np.int16)[:, _WIDTH - 1] & _SPAN) == 0
    row, shape = np.nonzero(held & _ANSWERS[to_beat.kind, to_beat.length, to_beat.rank])
    terms = positions.terms
    run_top = np.where(_WIDTH[shape] == 2, terms.pair_run_top[row], terms.plane_top[row])
    allowed = (_LENGTH[shape] == 1) | (_TOP[shape] <= run_top)
    row, shape = row[allowed], shape[allowed]

    size, carries = positions.sizes[row, 0], _WIDTH[shape] == 3
    room = _LENGTH[shape] * carries * terms.kickers[row]
    spare = size - _WIDTH[shape] * _LENGTH[shape]
    goes_out = (spare <= room) & (total[row, _TOP[shape]] < size)
    # Three identical cards alone are a 筒子.
    is_shape = (_KIND[shape] != Kind.TRIPLE) | (loose[row, _TOP[shape]] >= 3)

    def options(picks: Array, left: Array) -> Options:
        chosen = shape[picks]
        return Options(row[picks], Plays(_KIND[chosen], _TOP[chosen], _LENGTH[chosen], 0 * chosen), left)

    def without_body(picks: Array) -> Array:
        left: Array = AFTER.take(positions.hand[row[picks]] * AFTER.shape[1] + _BODY[shape[picks]])
        return left

    bare = np.flatnonzero(is_shape & (room == 0) & ~goes_out)
    last = np.flatnonzero(goes_out)
    # Of the shapes that a whole hand makes, the engine reads the highest and longest, which is listed last.
    last = last[np.diff(row[last], append=-1) != 0]
    laden = np.flatnonzero(is_shape & (room > 0))
    bodiless = without_body(laden)
    spares = _spare_cards(LOOSE[bodiless], shape[laden], to_beat.kind[row[laden]] == Kind.PASS)
    which, kickers = kickers_from(spares, room[laden], kicker_ways)
    stays = kickers.sum(1) < spare[laden[which]]
    which, kickers = which[stays], kickers[stays]
    return [
        options(bare, without_body(bare)),
        options(last, AFTER[positions.hand[row[last]], -1]),
        options(laden[which], AFTER.take(bodiless[which] * AFTER.shape[1] + kickers)),
    ]


def _spare_cards(loose: Array, shape: Array, leads: Array) -> Array:
    """Without those that would make another shape of it: a bomb of a triple, or a longer or higher plane."""
    above, below = _TOP[shape, None] + 1, (_TOP - _LENGTH)[shape, None]
    extends = (loose >= 3) & ((above == RANK_INDEX) | ((below == RANK_INDEX) & leads[:, None]))
    spares: Array = loose * np.where(_KIND[shape, None] == Kind.PLANE, ~extends, _BODY[shape] == 0)
    return spares
