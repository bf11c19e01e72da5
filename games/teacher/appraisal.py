"""The hard bot's opinion of a move that someone else chose."""

from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from games.bots.advice import advise
from games.bots.levels import choose
from games.engine import Cards, View, read_play

from .mistakes import mistake_in, plain_blunder

_ROUNDS = 10
_ROUNDS_TO_GIVE_UP = 2
_STILL_WORTH_A_LOOK = 12
"""Points by which the first rounds may fall short of the proof."""


class Proof(NamedTuple):
    """What the playouts must show before one move is called better than another."""

    points: float
    standard_errors: float


_OF_A_SUBTLE_MISTAKE = Proof(20, 3)
# Any player can see that such a move is wrong, so the playouts need only agree.
_OF_A_PLAIN_MISTAKE = Proof(3, 1)
_OF_A_GOOD_MOVE = Proof(30, 3)


class Appraisal(NamedTuple):
    other: Cards
    """The move that it is measured against. Empty for a pass."""
    gain: float
    """The points by which the better of the two is expected to do better, over the rest of the deal."""
    is_good: bool


def triage(decisions: Sequence[tuple[View, Cards]]) -> list[bool | None]:
    """For each move, whether it looks like a blunder at a glance. None if there was no choice."""
    return [
        plain_blunder(view, played) is not None if _has_a_choice(view) else None for view, played in decisions
    ]


def _has_a_choice(view: View) -> bool:
    return len(view.hand) > 1 if view.to_beat is None else not view.must_pass


def appraise(view: View, played: Cards, rng: Random) -> Appraisal | None:
    """A mistake, beside `hard`'s move; or a good move, beside the most natural other one; or neither."""
    better = choose("hard", view, rng)
    if sorted(better) != sorted(played):
        proof = _OF_A_PLAIN_MISTAKE if mistake_in(view, played, better).is_plain else _OF_A_SUBTLE_MISTAKE
        gain = _proven_gain(view, better, played, proof, rng)
        return Appraisal(better, gain, is_good=False) if gain else None
    natural = next((advice.cards for advice in advise(view) if sorted(advice.cards) != sorted(played)), None)
    # Going out, or keeping clear of a blunder, is no feat.
    if natural is None or len(played) == len(view.hand) or mistake_in(view, natural, played).is_plain:
        return None
    gain = _proven_gain(view, played, natural, _OF_A_GOOD_MOVE, rng)
    return Appraisal(natural, gain, is_good=True) if gain else None


def _proven_gain(view: View, better: Cards, worse: Cards, proof: Proof, rng: Random) -> float | None:
    # Imported late, so that only the process that reviews loads NumPy.
    from games.bots.hard import values_of

    plays = [read_play(view.rules, cards, view.to_beat) if cards else None for cards in (better, worse)]
    gains: list[float] = []
    while len(gains) < _ROUNDS:
        better_value, worse_value = values_of(view, plays, rng)
        gains.append(better_value - worse_value)
        if len(gains) >= _ROUNDS_TO_GIVE_UP and fmean(gains) < proof.points - _STILL_WORTH_A_LOOK:
            return None
    noise = proof.standard_errors * stdev(gains) / len(gains) ** 0.5
    return fmean(gains) if fmean(gains) >= max(proof.points, noise) else None
