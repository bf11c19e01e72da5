"""What a step may ask for. A goal looks at what happened, so any move that reaches it counts."""

from dataclasses import dataclass
from typing import NamedTuple

from games.engine import Play, Shape, Trick, View, playable, read_play

ME, PARTNER = 0, 2


class Outcome(NamedTuple):
    """The learner's move, and their view before it and after the replies."""

    before: View
    play: Play | None
    """None for a pass."""
    after: View

    @property
    def trick(self) -> Trick | None:
        """None if it is still open, because the learner has a choice to make again."""
        return None if self.after.trick else self.after.tricks[-1]

    @property
    def won(self) -> Trick | None:
        """The trick, if the learner's side took it."""
        trick, side_of = self.trick, self.after.rules.side_of
        return trick if trick and side_of(trick.winner) == side_of(ME) else None


@dataclass(frozen=True)
class Plays:
    shape: Shape
    least_cards: int = 0

    def is_met(self, outcome: Outcome) -> bool:
        play = outcome.play
        return play is not None and play.shape is self.shape and len(play.cards) >= self.least_cards


@dataclass(frozen=True)
class Passes:
    def is_met(self, outcome: Outcome) -> bool:
        return outcome.play is None


@dataclass(frozen=True)
class Takes:
    """The learner's side takes the trick, and at least this much with it."""

    points: int = 0
    bonus: int = 0

    def is_met(self, outcome: Outcome) -> bool:
        trick = outcome.won
        return trick is not None and trick.points >= self.points and trick.bonus >= self.bonus


@dataclass(frozen=True)
class GivesNoPoints:
    def is_met(self, outcome: Outcome) -> bool:
        return outcome.won is not None or (outcome.trick is not None and not outcome.trick.points)


@dataclass(frozen=True)
class Keeps:
    shape: Shape

    def is_met(self, outcome: Outcome) -> bool:
        rules, hand = outcome.after.rules, outcome.after.hand
        return any(read_play(rules, cards).shape is self.shape for cards in playable(rules, hand))


@dataclass(frozen=True)
class GoesOut:
    seat: int = ME

    def is_met(self, outcome: Outcome) -> bool:
        return self.seat in outcome.after.finish_order


Goal = Plays | Passes | Takes | GivesNoPoints | Keeps | GoesOut
