"""A puzzle, its goal, and the best play for and against it. The player has seat 0."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, cached_property
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from games.bots import heuristic
from games.bots.endings.hands import Hands
from games.bots.endings.solver import Earned, Seats, Solver, lead_of
from games.engine import Cards, Match, Rules, View, parse_cards
from games.engine.deal import Deal
from games.engine.record import play_through

SHIPPED = Path(__file__).with_name("puzzles.jsonl")
ME, PARTNER = 0, 2


class Aim(StrEnum):
    OUT = auto()
    """Go out before any opponent who still holds cards."""
    PARTNER_OUT = auto()
    POINTS = auto()
    BONUS = auto()


class Theme(StrEnum):
    LAST_TRICK = auto()
    FEED_PARTNER = auto()
    GUARD = auto()
    KEEP_BONUS = auto()
    SPLIT = auto()
    WAIT = auto()
    RACE = auto()
    POINTS = auto()


class Goal(NamedTuple):
    aim: Aim
    amount: int = 0
    """Of the side's card points, or its bonus."""

    def outcome(self, rules: Rules, out: Seats, points: int, bonus: int) -> bool | None:
        """None while it is open. `out` are those who have gone out since the puzzle began."""
        if self.aim in (Aim.POINTS, Aim.BONUS):
            return (points if self.aim is Aim.POINTS else bonus) >= self.amount or None
        runner = ME if self.aim is Aim.OUT else PARTNER
        return next((seat == runner for seat in out if seat == runner or rules.side_of(seat)), None)


@dataclass(frozen=True)
class Puzzle:
    rules: Rules
    hands: tuple[str, ...]
    """As they were when the open trick began."""
    out: Seats
    leader: int
    moves: tuple[str, ...]
    goal: Goal
    themes: tuple[Theme, ...] = ()
    first_rating: int = 0

    @classmethod
    def read(cls, data: dict[str, Any]) -> "Puzzle":
        position = tuple(data["hands"]), tuple(data["out"]), data["leader"], tuple(data["moves"])
        goal, themes = Goal(Aim(data["aim"]), data["amount"]), tuple(map(Theme, data["themes"]))
        return cls(Rules(data["mode"], len(data["hands"])), *position, goal, themes, data["rating"])

    def written(self) -> dict[str, Any]:
        position = {name: getattr(self, name) for name in ("hands", "out", "leader", "moves")}
        about = {"themes": self.themes, "rating": self.first_rating}
        return {"mode": self.rules.mode, **position, **self.goal._asdict(), **about}

    @cached_property
    def key(self) -> str:
        """From the cards, so that a link and a rating outlast any new collection that has this one."""
        return hashlib.sha256(" / ".join([*self.hands, *self.moves, self.goal.aim]).encode()).hexdigest()[:8]

    @cached_property
    def game(self) -> Match:
        hands, nothing = (
            tuple(tuple(sorted(parse_cards(hand))) for hand in self.hands),
            (0,) * self.rules.sides,
        )
        deal = Deal(self.rules, self.leader, hands, self.leader, nothing, nothing, finish_order=self.out)
        return play_through(Match(self.rules, self.leader, current=deal), map(parse_cards, self.moves))

    def outcome(self, game: Match) -> bool | None:
        """None while it is open."""
        score = game.deal_scores[-1]
        out = score.finish_order[len(self.game.deal_scores[-1].finish_order) :]
        outcome = self.goal.outcome(self.rules, out, score.card_points[0], score.bonus[0])
        return bool(outcome) if game.to_move is None else outcome

    def can_be_won(self, game: Match, work: float = inf) -> bool:
        """Against any defence, with the partner's best help. Raises OutOfWork."""
        if (outcome := self.outcome(game)) is not None:
            return outcome
        assert game.current is not None
        solver = _GoalSolver(game.view(ME), self.goal)
        solver.work = work
        return solver.value_as_it_stands(solver.held(game.current.hands), 0, 1) >= 1

    def answers(self, game: Match, work: float = inf) -> list[Cards]:
        return [cards for cards in moves_in(game) if self.can_be_won(game.play(ME, cards), work)]

    def best_move(self, game: Match) -> Cards:
        """For whoever is to move: the natural move if it does as well as any."""
        seat, moves = game.to_move, moves_in(game)
        assert seat is not None
        is_ours = self.rules.side_of(seat) == 0
        good = (cards for cards in moves if self.can_be_won(game.play(seat, cards)) == is_ours)
        return next(good, moves[0]) if len(moves) > 1 else moves[0]

    def played_on(self, game: Match, stops_for_me: bool) -> Iterator[Match]:
        """After each move, until the goal is reached or lost. A forced pass is no reason to stop."""
        while self.outcome(game) is None and not (stops_for_me and _is_my_choice(game)):
            yield (game := play_through(game, [self.best_move(game)]))


def _is_my_choice(game: Match) -> bool:
    return game.to_move == ME and not game.view(ME).must_pass


def moves_in(game: Match) -> list[Cards]:
    """One of each that differs in effect, for whoever is to move. A club player's own comes first."""
    view = game.view(game.to_move)
    plays = [step.cards for step in Hands(view.rules).steps(view.hand, view.to_beat)]
    natural = heuristic.choose(view, heuristic.NORMAL)
    return list(dict.fromkeys(tuple(sorted(cards)) for cards in [natural, *plays, *[()] * view.may_pass]))


class _GoalSolver(Solver):
    """An end is worth 1 if it reaches the goal, and otherwise nothing."""

    def __init__(self, view: View, goal: Goal) -> None:
        super().__init__(view, lead_of(0))
        self._start, self._goal = view, goal

    def worth_of_end(self, out: Seats, earned: Earned) -> float:
        view, so_far = self._start, self._start.deal_score
        assert so_far is not None
        points, bonus = so_far.card_points[0] + earned[0], so_far.bonus[0] + earned[view.rules.sides]
        return bool(self._goal.outcome(view.rules, out[len(view.finish_order) :], points, bonus))


@cache
def collection() -> dict[str, Puzzle]:
    puzzles = (Puzzle.read(json.loads(line)) for line in SHIPPED.read_text(encoding="utf-8").splitlines())
    return {puzzle.key: puzzle for puzzle in puzzles}
