"""A match: deals in a row, to the cap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .cards import Card
from .deal import Deal, DealScore
from .errors import BadInput, IllegalMove, quoted
from .rules import Rules
from .scoring import end_rewards, place_points
from .view import Sheet, View


@dataclass(frozen=True)
class Match:
    """Immutable: `deal`, `play` and `dissolve` each return a new match."""

    rules: Rules
    first_leader: int = 0
    earlier: tuple[DealScore, ...] = ()
    """The deals before `current`."""
    current: Deal | None = None
    """The deal in play, or the one that ended last."""
    status: str = "in_progress"

    @classmethod
    def new(cls, rules: Rules, first_leader: int = 0) -> "Match":
        if type(first_leader) is not int or not 0 <= first_leader < rules.players:
            found = quoted(first_leader)
            raise BadInput("out_of_range", field="first_leader", low=0, high=rules.players - 1, found=found)
        return cls(rules, first_leader)

    @property
    def to_move(self) -> int | None:
        """The seat whose turn it is; None when no deal is in play."""
        return self.current.to_move if self.current and self.status == "in_progress" else None

    @property
    def deal_scores(self) -> tuple[DealScore, ...]:
        return (*self.earlier, self.current.score()) if self.current else self.earlier

    @property
    def next_dealer(self) -> int:
        """Between deals: whoever went out first in the last one."""
        return self.deal_scores[-1].finish_order[0] if self.deal_scores else self.first_leader

    def deal(self, hands: Iterable[Iterable[Card]]) -> "Match":
        """Start the next deal. Raises ValueError on bad hands, during a deal, or after the match."""
        self._check_between_deals()
        return replace(self, earlier=self.deal_scores, current=Deal.new(self.rules, hands, self.next_dealer))

    def add_deal(
        self, finish_order: Sequence[int], card_points: Sequence[int], bonus: Sequence[int]
    ) -> "Match":
        """Add a whole deal that was played elsewhere. The points have one entry a side."""
        self._check_between_deals()
        places = place_points(self.rules, finish_order)
        score = DealScore(tuple(finish_order), tuple(card_points), places, tuple(bonus))
        return replace(self, earlier=(*self.deal_scores, score), current=None)._after_a_deal()

    def play(self, seat: int, cards: Iterable[Card] = ()) -> "Match":
        """Play `cards` from `seat`, or pass with none. Raises IllegalMove."""
        if self.current is None or self.to_move is None:
            raise IllegalMove("no_deal_in_play")
        after = Match(self.rules, self.first_leader, self.earlier, self.current.play(seat, tuple(cards)))
        return after._after_a_deal() if after.to_move is None else after

    def dissolve(self) -> "Match":
        """End the match where it stands. Raises ValueError if it has already ended."""
        if self.status != "in_progress":
            raise BadInput("match_over")
        return replace(self, status="dissolved")

    def view(self, seat: int | None) -> View:
        """All that `seat` may know, and nothing else. None is a spectator."""
        if seat is not None and seat not in range(self.rules.players):
            raise ValueError(f"seat must be None or from 0 to {self.rules.players - 1}")
        if seat is None:
            return self._public_view
        return self._public_view._replace(seat=seat, hand=self.current.hands[seat] if self.current else ())

    @cached_property
    def _public_view(self) -> View:
        scores = self.deal_scores
        standing, deal = (self.rules, None, self.status, len(scores), *self._columns(scores)), self.current
        if deal is None:
            return View(*standing)
        return View(
            *standing,
            deal_score=scores[-1],
            dealer=deal.dealer,
            to_move=self.to_move,
            hand_sizes=tuple(map(len, deal.hands)),
            to_beat=deal.table,
            table_seat=deal.table_seat,
            trick=deal.trick,
            tricks=deal.tricks,
            finish_order=deal.finish_order,
            closing=deal.closing,
        )

    def sheet(self) -> Sheet | None:
        """The last deal laid open; None while a deal is in play, and before the first."""
        return Sheet.of(self.current) if self.current and self.to_move is None else None

    def report(self) -> dict[str, Any]:
        """The standing of the match as plain data, as `dtz referee --json` prints it."""
        scores = self.deal_scores
        score, bonus = self._columns(scores)
        reward = end_rewards(self.rules, score, bonus) if self.status == "finished" else (0,) * len(score)
        return {
            "status": self.status,
            "to_move": self.to_move,
            "deals": [{name: list(values) for name, values in deal._asdict().items()} for deal in scores],
            "score": list(score),
            "bonus": list(bonus),
            "end_reward": list(reward),
            "total": [sum(parts) for parts in zip(score, bonus, reward, strict=True)],
        }

    def _columns(self, scores: tuple[DealScore, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Each side's score, and each side's bonus."""
        sides = range(self.rules.sides)
        score, bonus = [0] * len(sides), [0] * len(sides)
        for deal in scores:
            for side in sides:
                score[side] += deal.card_points[side] + deal.place_points[side]
                bonus[side] += deal.bonus[side]
        return tuple(score), tuple(bonus)

    def _check_between_deals(self) -> None:
        if self.status != "in_progress":
            raise BadInput("match_over")
        if self.to_move is not None:
            raise BadInput("deal_unfinished")

    def _after_a_deal(self) -> "Match":
        scores = self.deal_scores
        is_over = self.rules.ends_match(len(scores), self._columns(scores)[0])
        return replace(self, status="finished") if is_over else self
