"""The three games, each as one value, and the shapes that they have."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from .cards import ACE, BIG_JOKER, KING, LITTLE_JOKER, RANKS, TWO
from .errors import gettext_noop


class Shape(StrEnum):
    SINGLE = "single"
    PAIR = "pair"
    PAIR_RUN = "pair_run"
    TRIPLE = "triple"
    PLANE = "plane"
    BOMB = "bomb"
    DIZHA = "dizha"
    TONGZI = "tongzi"
    XI = "xi"


@dataclass(frozen=True, eq=False)
class Mode:
    label: str
    copies: int
    """How many identical cards the deck holds of each face."""
    hand_sizes: Mapping[int, int]
    """By the number of players."""
    big_shapes: tuple[Shape, ...]
    """Those that beat every ordinary shape, weakest first."""
    bonuses: Mapping[Shape, Mapping[int, int]]
    """By shape and rank."""
    settled: Mapping[str, bool]
    """The switches that this game leaves no choice about."""
    regional: Mapping[str, Any]
    """How the commercial apps set the options. They also have their own place points, for four players."""
    regional_place_unit: int

    @cached_property
    def strengths(self) -> Mapping[Shape, int]:
        """A big play's strength is that of its shape, plus its order within the shape."""
        return {shape: 10_000 * order for order, shape in enumerate(self.big_shapes, 1)}


def _by_rank(usual: int, higher: Mapping[int, int]) -> dict[int, int]:
    return {rank: higher.get(rank, usual) for rank in RANKS}


_TONGZI_BONUSES = _by_rank(100, {ACE: 200, TWO: 300, LITTLE_JOKER: 400, BIG_JOKER: 400})

MODES_BY_NAME = {
    "three_decks": Mode(
        gettext_noop("Three decks"),
        copies=3,
        hand_sizes={2: 33, 3: 44, 4: 33},
        big_shapes=(Shape.BOMB, Shape.TONGZI, Shape.DIZHA),
        bonuses={Shape.TONGZI: _TONGZI_BONUSES, Shape.DIZHA: _by_rank(400, {})},
        settled={"tongzi_bonus": True, "dizha": True, "xi_accumulates": False},
        regional={},
        regional_place_unit=60,
    ),
    "four_decks": Mode(
        gettext_noop("Four decks"),
        copies=4,
        hand_sizes={2: 44, 3: 44, 4: 46},
        big_shapes=(Shape.BOMB, Shape.DIZHA, Shape.TONGZI, Shape.XI),
        bonuses={Shape.XI: _by_rank(100, {LITTLE_JOKER: 200, BIG_JOKER: 200})},
        settled={"jokers": True, "tongzi_bonus": False},
        regional={
            "dizha": False,
            "suit_order": False,
            "kickers": False,
            "high_runs": True,
            "xi_accumulates": True,
        },
        regional_place_unit=80,
    ),
    "happy_xi": Mode(
        gettext_noop("Happy Xi"),
        copies=4,
        hand_sizes={2: 44, 3: 44, 4: 44},
        big_shapes=(Shape.BOMB, Shape.DIZHA, Shape.TONGZI, Shape.XI),
        bonuses={Shape.TONGZI: _TONGZI_BONUSES, Shape.XI: _by_rank(400, {KING: 500, ACE: 600, TWO: 700})},
        settled={"jokers": False},
        regional={"dizha": False, "tongzi_bonus": True},
        regional_place_unit=60,
    ),
}
MODES = tuple(MODES_BY_NAME)
