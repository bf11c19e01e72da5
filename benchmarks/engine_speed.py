"""The engine against `collections.Counter`, on positions from fresh self-play, each asked once."""

import random
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from games import bots, engine

from .report import print_table

_DEALS = 200
_BATCH = 200


def _positions() -> list[tuple[engine.View, engine.Cards]]:
    rules, dice, positions = engine.Rules("four_decks", 4), random.Random(), []
    for _deal in range(_DEALS):
        game = engine.Match.new(rules).deal(rules.cut(dice.sample(rules.deck, len(rules.deck))))
        while (seat := game.to_move) is not None:
            positions.append((view := game.view(seat), cards := bots.choose("normal", view, dice)))
            game = game.play(seat, cards)
    return positions


def _compare(cases: list[tuple[Any, ...]], ours: Callable[[list[Any]], object]) -> list[str]:
    """In small batches, so that a slow moment of the machine falls on both.

    They take turns at going first, since the first finds the cards outside the processor's cache.
    """
    seconds = [0.0, 0.0]
    sides = [*enumerate((ours, lambda batch: [Counter(cards) for _rules, cards, _over in batch]))]
    for start in range(0, len(cases), _BATCH):
        batch = cases[start : start + _BATCH]
        sides.reverse()
        for side, work in sides:
            started = time.perf_counter()
            work(batch)
            seconds[side] += time.perf_counter() - started
    return [
        f"{len(cases):,}",
        *(f"{each / len(cases) * 1e6:.2f}" for each in seconds),
        f"{seconds[0] / seconds[1]:.2f}",
    ]


def run() -> None:
    positions, read_play, playable = _positions(), engine.read_play, engine.playable
    plays = [(view.rules, cards, view.to_beat) for view, cards in positions if cards]
    hands = [(view.rules, view.hand, view.to_beat) for view, _cards in positions if view.to_beat]
    rows = [
        [
            "`read_play`",
            *_compare(plays, lambda batch: [read_play(rules, cards, over) for rules, cards, over in batch]),
        ],
        [
            "All of `playable` over a play",
            *_compare(hands, lambda batch: [[*playable(rules, hand, over)] for rules, hand, over in batch]),
        ],
    ]
    print_table("The engine", ["Call", "Positions", "µs", "`Counter`, µs", "Ratio"], rows)
