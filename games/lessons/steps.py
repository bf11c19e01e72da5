"""What a lesson is made of. Cards and moves are in the notation of records, and the learner has seat 0."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.functional import Promise

from games.engine import DealScore, Match, Rules, parse_cards

from .goals import Goal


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
