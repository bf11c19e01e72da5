"""How the totals of a match came about, and the moments at which it turned."""

from collections.abc import Iterator
from enum import Enum, auto
from operator import add, sub
from typing import NamedTuple

from games.engine import Trick

from .replays import MOST_ENDS_KEPT, Replay

_TURNING_POINTS = 3
_LEAST_SWING = 50


class Cause(Enum):
    TRICK = auto()
    PLACE_POINTS = auto()
    WHOLE_DEAL = auto()
    END_REWARD = auto()


class Step(NamedTuple):
    """Something that changed the totals. `gains` and `totals` have one entry a side."""

    cause: Cause
    deal: int
    move: int
    gains: tuple[int, ...]
    totals: tuple[int, ...]
    trick: Trick | None

    @property
    def side(self) -> int:
        """The one that gained most."""
        return self.gains.index(max(self.gains))

    @property
    def swing(self) -> int:
        return max(self.gains) - min(self.gains)

    @property
    def leader(self) -> int | None:
        best = max(self.totals)
        return self.totals.index(best) if self.totals.count(best) == 1 else None


def course_of(replay: Replay) -> list[Step]:
    steps, totals = [], (0,) * replay.record.rules.sides
    for cause, deal, move, gains, trick in _gains(replay):
        if any(gains):
            totals = tuple(map(add, totals, gains))
            steps.append(Step(cause, deal, move, gains, totals, trick))
    return steps


def _gains(replay: Replay) -> Iterator[tuple[Cause, int, int, tuple[int, ...], Trick | None]]:
    """A very long record is told a deal at a time."""
    rules, is_short = replay.record.rules, replay.deal_count <= MOST_ENDS_KEPT
    for deal, score in enumerate(replay.scores, 1):
        rest = tuple(map(sum, zip(score.card_points, score.place_points, score.bonus, strict=True)))
        for move, trick in replay.tricks(deal) if is_short else ():
            winner = rules.side_of(trick.winner)
            gains = tuple((trick.points + trick.bonus) * (side == winner) for side in range(rules.sides))
            rest = tuple(map(sub, rest, gains))
            yield Cause.TRICK, deal, move, gains, trick
        yield Cause.PLACE_POINTS if is_short else Cause.WHOLE_DEAL, deal, replay.length(deal), rest, None
    if last := replay.deal_count:
        yield Cause.END_REWARD, last, replay.length(last), tuple(replay.outcome.report()["end_reward"]), None


def lead_taken_for_good(course: list[Step]) -> Step | None:
    """None if the match ends level, or if no other side was ever ahead."""
    last_leader = course[-1].leader if course else None
    if last_leader is None or all(step.leader in (None, last_leader) for step in course):
        return None
    return course[max(at for at, step in enumerate(course) if step.leader != last_leader) + 1]


def turning_points(course: list[Step]) -> list[Step]:
    """The last change of the lead and the widest swings in play, in their order."""
    decisive = lead_taken_for_good(course)
    swings = [step for step in course if step.swing >= _LEAST_SWING and step.cause is not Cause.END_REWARD]
    ranked = [*filter(None, [decisive]), *sorted(swings, key=lambda step: -step.swing)]
    chosen = list(dict.fromkeys(ranked))[:_TURNING_POINTS]
    return [step for step in course if step in chosen]
