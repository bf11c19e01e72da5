"""The hard bot's opinion of a move that someone else chose."""

from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from games.engine import Cards, View, read_play

from .levels import choose

_ROUNDS = 10
_ROUNDS_TO_GIVE_UP = 2
_WORTH_A_CLOSER_LOOK = 8


class Advice(NamedTuple):
    cards: Cards
    """Empty for a pass."""
    gain: float
    """Points that it is expected to do better by, over the rest of the deal."""


def appraise(view: View, played: Cards, rng: Random) -> Advice | None:
    """What `hard` would have played instead, if playouts over the hands that the seat can't see favour it."""
    better = choose("hard", view, rng)
    if sorted(better) == sorted(played):
        return None
    # Imported late, so that only the process that reviews loads NumPy.
    from .valuation import values_of

    plays = [read_play(view.rules, cards, view.to_beat) if cards else None for cards in (better, played)]
    gains: list[float] = []
    while len(gains) < _ROUNDS:
        bots_value, players_value = values_of(view, plays, rng)
        gains.append(bots_value - players_value)
        if len(gains) >= _ROUNDS_TO_GIVE_UP and fmean(gains) < _WORTH_A_CLOSER_LOOK:
            return None
    is_beyond_noise = fmean(gains) > 3 * stdev(gains) / len(gains) ** 0.5
    return Advice(better, fmean(gains)) if is_beyond_noise else None
