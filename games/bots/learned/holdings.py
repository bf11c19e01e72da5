"""A hand as thirteen numbers, one a rank, and tables of what each number holds.

A holding counts the cards of each suit as a digit in base 5, so taking cards away is a subtraction.
A multiple of `CODES` is added to say what a 地炸 is worth in the game. Ranks count from 0 for a 5.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from games.engine import Card, Cards, Play, Rules, Shape, big_shapes, bonus_for
from games.engine.cards import FIVE
from games.engine.rules import TONGZI_FROM
from games.engine.shapes import WIDTHS

Array = NDArray[Any]

RANK_COUNT, CODES = 13, 625
_LOW_DIZHA, _TOP_DIZHA, _NO_DIZHA = range(3)
HOLDINGS = 3 * CODES
RANK_INDEX = np.arange(RANK_COUNT)
RANK_BITS = 1 << RANK_INDEX
RANK_POINTS = np.array([Card(4 * (FIVE + rank)).points for rank in range(RANK_COUNT)])
SUIT_UNITS = np.array([1, 5, 25, 125])


class Kind:
    """A pass, then the engine's shapes in their order."""

    PASS, SINGLE, PAIR, PAIR_RUN, TRIPLE, PLANE, BOMB, DIZHA, TONGZI, XI = range(10)
    COUNT = 10


KIND_OF = {shape: kind for kind, shape in enumerate(Shape, 1)}
WIDTH_OF = np.array([0, *(WIDTHS.get(shape, 0) for shape in Shape)])
"""By kind: the cards of each rank in an ordinary shape, and 0 for the other kinds."""

SCHEMES = (
    Rules("four_decks", 2),
    Rules("happy_xi", 2),
    *(Rules("three_decks", 2, tongzi_from=rank) for rank in TONGZI_FROM),
    *(Rules("happy_xi", 2, tongzi_bonus=True, tongzi_from=rank) for rank in TONGZI_FROM),
)
"""One set of rules for each way of paying bonuses."""


def _bonuses(rules: Rules) -> list[list[int]]:
    ranks = range(FIVE, FIVE + RANK_COUNT)
    return [[0] * RANK_COUNT] + [
        [bonus_for(rules, Play(shape, (), rank)) for rank in ranks] for shape in Shape
    ]


BONUS = np.array([_bonuses(rules) for rules in SCHEMES])
"""By scheme, kind and rank."""


def scheme_of(rules: Rules) -> int:
    schemes: list[list[list[int]]] = BONUS.tolist()
    return schemes.index(_bonuses(rules))


def empty_holding(rules: Rules) -> int:
    order = big_shapes(rules)
    return CODES * (
        _NO_DIZHA if Shape.DIZHA not in order else _TOP_DIZHA if order[-1] is Shape.DIZHA else _LOW_DIZHA
    )


def holdings_of(rules: Rules, cards: Iterable[Card]) -> Array:
    holdings = [empty_holding(rules)] * RANK_COUNT
    for card in cards:
        holdings[(card >> 2) - FIVE] += 5 ** (card & 3)
    return np.array(holdings)


def cards_of(holdings: Array) -> Cards:
    return tuple(
        Card(4 * FIVE + face) for face, count in enumerate(STACKS[holdings].flat) for _ in range(count)
    )


def strength_of(holding: int, kind: int, size: int, suit: int) -> int:
    """Orders bombs and better, once four times the rank is added. Any holding of the game will do."""
    tier = {Kind.BOMB: 1, Kind.DIZHA: 4 if DIZHA_IS_BEST[holding] else 2, Kind.TONGZI: 3, Kind.XI: 4}[kind]
    return tier * 2048 + (size * 64 if kind == Kind.BOMB else suit if kind != Kind.DIZHA else 0)


_TIERS = np.concatenate([np.clip(np.arange(96) - 36, 0, 4), np.repeat([5, 6], 32)])


def tier_of(strength: Array) -> Array:
    """A coarse strength: 0 to 4 for bombs of 4 to 8 or more cards, 5 for a 筒子, 6 for the best shape."""
    tiers: Array = _TIERS[strength // 64]
    return tiers


_HOLDINGS = np.arange(HOLDINGS)
DIZHA_IS_BEST = _HOLDINGS // CODES == _TOP_DIZHA
STACKS = _HOLDINGS[:, None] // SUIT_UNITS % 5
TOTAL = STACKS.sum(1)
_HAS_DIZHA = (STACKS.min(1) >= 2) & (_HOLDINGS // CODES != _NO_DIZHA)
KEEPS_DIZHA = _HAS_DIZHA & (DIZHA_IS_BEST | (STACKS.max(1) < 3))
_RESERVED = np.where(KEEPS_DIZHA[:, None], 2, STACKS * (STACKS >= 3))
LOOSE = TOTAL - _RESERVED.sum(1)
"""How many cards are outside the holding's 筒子, 喜 or 地炸."""
TONGZI_COUNT = (_RESERVED == 3).sum(1)
XI_COUNT = (_RESERVED == 4).sum(1)


def _after_taking(holding: int) -> list[int]:
    stacks, reserved = STACKS[holding].tolist(), _RESERVED[holding].tolist()
    suits = sorted(range(4), key=stacks.__getitem__)
    order = [suit for suit in suits for _ in range(stacks[suit] - reserved[suit])]
    order += [suit for suit in suits for _ in range(reserved[suit])]
    left = [holding]
    for suit in order:
        left.append(left[-1] - 5**suit)
    return left + left[-1:] * (17 - len(left))


AFTER = np.array([_after_taking(holding) for holding in range(HOLDINGS)])
"""By holding and count: what is left once that many cards are taken, the loose ones first."""

BIG_KINDS = np.array([Kind.BOMB] * 5 + [Kind.DIZHA] + [Kind.TONGZI] * 4 + [Kind.XI] * 4)


def _big_plays(holding: int) -> list[tuple[int, int]]:
    """For each of `BIG_KINDS`: its strength, far below 0 if it is not held, and what it leaves."""
    stacks, total, loose = STACKS[holding].tolist(), int(TOTAL[holding]), int(LOOSE[holding])
    is_a_dizha = _HAS_DIZHA[holding] and total == 8
    all_make_a_bomb = total > max(min(loose, 7), 3) and not is_a_dizha and max(stacks) < total
    offers = [(size <= loose, size, 0, AFTER[holding, size]) for size in range(4, 8)]
    offers.append((all_make_a_bomb, total, 0, AFTER[holding, total]))
    offers.append((_HAS_DIZHA[holding], 8, 0, holding - 2 * SUIT_UNITS.sum()))
    for size, suit in product((3, 4), range(4)):
        offers.append((stacks[suit] == size, size, suit, holding - size * 5**suit))
    return [
        (strength_of(holding, kind, size, suit), left) if held else (-2048, holding)
        for kind, (held, size, suit, left) in zip(BIG_KINDS.tolist(), offers, strict=True)
    ]


BIG_STRENGTH, BIG_AFTER = (
    np.array([_big_plays(holding) for holding in range(HOLDINGS)], np.int16).transpose(2, 0, 1).copy()
)
