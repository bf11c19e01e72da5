"""The moves worth weighing in each position. All are legal, and every position has at least one."""

from typing import NamedTuple

import numpy as np

from .holdings import (
    AFTER,
    BIG_AFTER,
    BIG_KINDS,
    BIG_STRENGTH,
    BIT_COUNT,
    LOOSE,
    RANK_BITS,
    RANK_COUNT,
    RANK_INDEX,
    RANK_POINTS,
    TOTAL,
    Array,
    Kind,
)
from .positions import ANY_SUIT, Plays, Positions

_KICKER_RANKS = 10
"""A 2 or a joker is too good to give away."""
_SHORT_HAND = 14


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
_WIDTH = np.array([0, 1, 2, 2, 3, 3])[_KIND]
_BODY = _WIDTH[:, None] * ((_TOP[:, None] >= RANK_INDEX) & ((_TOP - _LENGTH)[:, None] < RANK_INDEX))
_SPAN = ((_BODY > 0) @ RANK_BITS).astype(np.int16)
_BOMBS_A_LEAD_MAY_BREAK = np.array([0, 0, 0, 1, 1, 5])[_KIND]
_RANKS_IT_MAY_SPOIL = (_KIND == Kind.PLANE) * (1 + (_LENGTH >= 5))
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


def _kicker_orders() -> list[list[int]]:
    """Ways to pick kickers. Each lists the loose singles (by rank) and pairs (13 and up) to use, in order."""
    singles = list(range(_KICKER_RANKS))
    pairs = [RANK_COUNT + rank for rank in singles]
    scoring = [slot for slot in singles + pairs if RANK_POINTS[slot % RANK_COUNT]]
    plain = [slot for slot in singles + pairs if slot not in scoring]
    by_rank = sorted(range(2 * RANK_COUNT), key=lambda slot: slot % RANK_COUNT)
    return [[], singles, singles + pairs, pairs + singles, plain, scoring + plain, by_rank]


_ORDERS = _kicker_orders()
_SLOTS = range(2 * RANK_COUNT)
_USES = np.array([[slot in order for slot in _SLOTS] for order in _ORDERS], np.float32)
_COMES_BEFORE = np.array(
    [
        [slot in order and earlier in order[: order.index(slot)] for order in _ORDERS for slot in _SLOTS]
        for earlier in _SLOTS
    ],
    np.float32,
)
_EARLIER_ORDER = np.tri(len(_ORDERS), k=-1, dtype=bool)


def options_of(positions: Positions) -> Options:
    """Sorted by position."""
    parts = [*_ordinary(positions), _big(positions)]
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


def _ordinary(positions: Positions) -> list[Options]:
    """Singles, pairs and runs never come out of a 筒子 or better; a plane may spoil one, or two if long."""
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
    bombs = BIT_COUNT[((loose >= 4) @ RANK_BITS)[row] & _SPAN[shape]]
    spoiled = BIT_COUNT[((loose < 3) @ RANK_BITS)[row] & _SPAN[shape]] * carries
    sensible = (spoiled <= _RANKS_IT_MAY_SPOIL[shape]) & (
        (bombs <= _BOMBS_A_LEAD_MAY_BREAK[shape]) | (to_beat.kind[row] != Kind.PASS) | (size <= _SHORT_HAND)
    )

    def options(picks: Array, left: Array) -> Options:
        chosen = shape[picks]
        return Options(row[picks], Plays(_KIND[chosen], _TOP[chosen], _LENGTH[chosen], 0 * chosen), left)

    def without_body(picks: Array) -> Array:
        left: Array = AFTER.take(positions.hand[row[picks]] * AFTER.shape[1] + _BODY[shape[picks]])
        return left

    bare = np.flatnonzero(sensible & (room == 0) & ~goes_out)
    last = np.flatnonzero(goes_out)
    laden = np.flatnonzero(sensible & (room > 0))
    bodiless = without_body(laden)
    # Kickers of a triple's own rank would turn it into a bomb.
    usable = (_BODY[shape[laden]] == 0) | (_KIND[shape[laden]] == Kind.PLANE)[:, None]
    which, kickers = _kickers(LOOSE[bodiless] * usable, room[laden])
    stays = kickers.sum(1) < spare[laden[which]] + ~goes_out[laden[which]]
    which, kickers = which[stays], kickers[stays]
    return [
        options(bare, without_body(bare)),
        options(last, AFTER[positions.hand[row[last]], -1]),
        options(laden[which], AFTER.take(bodiless[which] * AFTER.shape[1] + kickers)),
    ]


def _kickers(loose: Array, room: Array) -> tuple[Array, Array]:
    """The distinct choices of kickers: for each, the row of `loose` that it suits and its counts by rank."""
    offered = np.concatenate([loose == 1, 2 * (loose == 2)], axis=1, dtype=np.float32)
    used_up = (offered @ _COMES_BEFORE).reshape(-1, *_USES.shape)
    free = np.maximum(room.astype(np.float32)[:, None, None] - used_up, 0)
    taken = np.minimum(free, offered[:, None] * _USES)
    counts = taken[..., :RANK_COUNT] + taken[..., RANK_COUNT:]
    keys = counts @ (3**RANK_INDEX).astype(np.float32)
    repeats = ((keys[:, :, None] == keys[:, None, :]) & _EARLIER_ORDER).any(2)
    which, order = np.nonzero(~repeats)
    return which, counts[which, order].astype(int)
