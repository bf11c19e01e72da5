"""What a lesson is made of, and how a try is judged. The learner has seat 0.

A goal looks at what happened, so any move that reaches it counts.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.functional import Promise

from games.engine import (
    Cards,
    DealScore,
    Match,
    Play,
    Rules,
    Shape,
    Trick,
    View,
    parse_cards,
    playable,
    read_play,
)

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


@dataclass(frozen=True)
class Position:
    """A deal of the standard game, with small hands, after these moves."""

    hands: tuple[str, ...]
    leader: int = 0
    moves: tuple[str, ...] = ()
    earlier_points: tuple[tuple[int, int], ...] = ()
    """What each side scored in each deal before this one."""

    @cached_property
    def game(self) -> Match:
        earlier = tuple(DealScore((self.leader,), points, (0, 0), (0, 0)) for points in self.earlier_points)
        game = Match(Rules("four_decks", len(self.hands)), self.leader, earlier)
        game = game.deal(map(parse_cards, self.hands))
        for move in self.moves:
            assert game.to_move is not None
            game = game.play(game.to_move, parse_cards(move))
        return game


@dataclass(frozen=True)
class Exercise:
    """One move to make."""

    task: Promise
    position: Position
    goal: Goal
    solution: str
    """What the hint raises."""
    tempting: str
    """A wrong move that the step is there to teach against."""
    tip: Promise
    """Comes with the hint, and after the explanation of any wrong move."""
    moral: Promise
    """Comes after any move that reaches the goal, so it must be true of them all."""
    picture: str = ""
    """Cards to show under the task."""


class Choice(NamedTuple):
    label: str | Promise
    explanation: Promise
    is_right: bool = False


@dataclass(frozen=True)
class Question:
    """About the score sheet of a deal that is over."""

    task: Promise
    position: Position
    choices: tuple[Choice, ...]


Step = Exercise | Question


@dataclass(frozen=True)
class Lesson:
    slug: str
    title: Promise
    emblem: str
    """The cards that stand for it in the list."""
    steps: tuple[Step, ...]


class Attempt(NamedTuple):
    games: list[Match]
    """After the learner's move, and after each reply."""
    outcome: Outcome
    succeeds: bool


def attempt(exercise: Exercise, cards: Cards) -> Attempt:
    """Plays to the end of the trick, or to the learner's next real choice. Raises IllegalMove."""
    before = exercise.position.game.view(ME)
    games = [game := exercise.position.game.play(ME, cards)]
    while game.to_move is not None and (view := game.view(game.to_move)).trick:
        reply = _reply(view)
        if reply and view.seat == ME:
            break
        games.append(game := game.play(game.to_move, reply))
    play = read_play(before.rules, cards, before.to_beat) if cards else None
    outcome = Outcome(before, play, game.view(ME))
    return Attempt(games, outcome, exercise.goal.is_met(outcome))


def _reply(view: View) -> Cards:
    """Everyone beats an opponent as cheaply as they can, and a partner only to go out."""
    assert view.seat is not None
    answers = playable(view.rules, view.hand, view.to_beat)
    if view.table_seat == view.rules.partner_of(view.seat):
        return next((cards for cards in answers if len(cards) == len(view.hand)), ())
    return next(answers, ())
