"""The questions for the judge, as work for a child process. Only that process imports it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from games.engine import Cards, View

from . import thumb
from .opinions import Appraisal, Comparison, Counsel, Worth

if TYPE_CHECKING:
    from .judge import Judge


def _judge(view: View) -> "Judge":
    from .judge import Judge

    return Judge(view)


def counsel(view: View) -> Counsel:
    return _judge(view).counsel


def appraise(view: View, played: Cards) -> Appraisal | None:
    return _judge(view).appraise(played)


def rank(view: View, played: Cards) -> list[Worth]:
    return _judge(view).ranking(played)


def compare(view: View, tried: Cards, played: Cards, best: Cards) -> Comparison:
    gain = _judge(view).proven_gain
    return Comparison(gain(tried, played) - gain(played, tried), gain(best, tried))


def triage(decisions: Sequence[tuple[View, Cards]]) -> list[bool | None]:
    """For each move, whether it breaks a rule of thumb. None if there was no choice."""
    return [bool(thumb.broken_by(view, played)) if has_a_choice(view) else None for view, played in decisions]


def has_a_choice(view: View) -> bool:
    return len(view.hand) > 1 if view.to_beat is None else not view.must_pass
