"""Best play to the end of a deal with every hand face up: alpha-beta, with all the other sides against us."""

from collections.abc import Callable, Sequence
from math import inf

from games.engine import Cards, Play, View
from games.engine.deal import places_are_settled
from games.engine.scoring import place_points, pooled_bonus

from .hands import Hand, Hands, Step

Worth = Callable[[Sequence[int], Sequence[int]], float]
"""What an end to the deal is worth to the mover, given the score and the bonus that each side adds."""

Held = tuple[Hand, ...]
Seats = tuple[int, ...]
Earned = tuple[int, ...]
"""Each side's card points, then each side's bonus."""
Pot = tuple[Play | None, int, int, int, int]
"""The play to beat, its seat, the card points, its own bonus and the pooled one. Plain, for speed."""

_EMPTY_POT: Pot = (None, 0, 0, 0, 0)
_WORK_A_STEP = 5
"""Listing a play takes about as long as visiting this many positions."""


class OutOfWork(Exception):
    pass


def lead_of(side: int) -> Worth:
    """Points alone: the side's, less the mean of the others'."""

    def lead(score: Sequence[int], bonus: Sequence[int]) -> float:
        own = score[side] + bonus[side]
        return own - (sum(score) + sum(bonus) - own) / (len(score) - 1)

    return lead


class Solver:
    """Values the viewer's moves against any guess at the other hands, for as long as `work` lasts."""

    def __init__(self, view: View, worth: Worth) -> None:
        assert view.seat is not None
        rules = view.rules
        self._view, self._seat, self._rules, self._worth = view, view.seat, rules, worth
        self.work = inf
        self._players, self._sides = rules.players, rules.sides
        self._is_ours = [rules.side_of(seat) == rules.side_of(view.seat) for seat in range(rules.players)]
        self._hands = Hands(rules)
        self._bounds: dict[tuple[Held, int, Pot, Seats, Earned], tuple[float, float]] = {}
        self._ends: dict[tuple[Seats, Earned], float] = {}
        self._pot = _EMPTY_POT
        if view.to_beat and view.table_seat is not None:
            pooled = pooled_bonus(rules, view.trick)
            self._pot = (view.to_beat, view.table_seat, view.trick_points, view.trick_bonus - pooled, pooled)

    def moves(self) -> list[Step | None]:
        """The viewer's. None is a pass."""
        return self._with_pass(self._hands.steps(self._view.hand, self._view.to_beat), self._view.to_beat)

    def step_for(self, play: Play, left: Cards) -> Step:
        return Step.of(self._rules, play, self._hands.of(left))

    def held(self, hands: Sequence[Cards]) -> Held:
        return tuple(map(self._hands.of, hands))

    def value(self, held: Held, move: Step | None, low: float = -inf, high: float = inf) -> float:
        """Exact between `low` and `high`, and a bound beyond them. Raises OutOfWork."""
        nothing = (0,) * (2 * self._sides)
        return self._after(move, held, self._seat, self._pot, self._view.finish_order, nothing, low, high)

    def value_as_it_stands(self, held: Held, low: float = -inf, high: float = inf) -> float:
        """The same, whoever is to move."""
        view, nothing = self._view, (0,) * (2 * self._sides)
        assert view.to_move is not None
        return self._best(held, view.to_move, self._pot, view.finish_order, nothing, low, high)

    def _with_pass(self, steps: list[Step], to_beat: Play | None) -> list[Step | None]:
        return [*steps] if to_beat is None or (steps and self._rules.must_beat) else [*steps, None]

    def _best(
        self, held: Held, seat: int, pot: Pot, out: Seats, earned: Earned, low: float, high: float
    ) -> float:
        self.work -= 1
        if self.work < 0:
            raise OutOfWork
        hand, to_beat = held[seat], pot[0]
        if (steps := hand.steps.get(to_beat)) is None:
            steps = hand.steps[to_beat] = self._hands.steps(hand.cards, to_beat)
            self.work -= _WORK_A_STEP * (len(steps) + 1)
        if not steps:
            return self._after(None, held, seat, pot, out, earned, low, high)

        key = held, seat, pot, out, earned
        floor, ceiling = self._bounds.get(key, (-inf, inf))
        if floor >= high or floor == ceiling:
            return floor
        if ceiling <= low:
            return ceiling
        is_ours = self._is_ours[seat]
        best = -inf if is_ours else inf
        for move in self._with_pass(steps, to_beat):
            if is_ours:
                best = max(best, self._after(move, held, seat, pot, out, earned, max(low, best), high))
            else:
                best = min(best, self._after(move, held, seat, pot, out, earned, low, min(high, best)))
            if best >= high if is_ours else best <= low:
                break
        self._bounds[key] = best if best > low else floor, best if best < high else ceiling
        return best

    def _after(
        self,
        move: Step | None,
        held: Held,
        seat: int,
        pot: Pot,
        out: Seats,
        earned: Earned,
        low: float,
        high: float,
    ) -> float:
        closing = bool(out) and places_are_settled(self._rules, out)
        following = self._next_holder(held, seat)
        if move is None:
            is_taken = (pot[1] - seat - 1) % self._players <= (following - seat - 1) % self._players
        else:
            held = (*held[:seat], move.left, *held[seat + 1 :])
            pot = move.table, seat, pot[2] + move.points, move.own_bonus, pot[4] + move.pooled_bonus
            is_taken = closing
            if not (closing or move.left.cards):
                out = (*out, seat)
        if not is_taken:
            return self._best(held, following, pot, out, earned, low, high)

        _to_beat, winner, points, own_bonus, pooled = pot
        if points or own_bonus or pooled:
            columns, side = list(earned), self._rules.side_of(winner)
            columns[side] += points
            columns[self._sides + side] += own_bonus + pooled
            earned = tuple(columns)
        if closing:
            return self.worth_of_end(out, earned)
        if not held[winner].cards:
            partner = self._rules.partner_of(winner)
            winner = self._next_holder(held, winner) if partner is None else partner
        return self._best(held, winner, _EMPTY_POT, out, earned, low, high)

    def _next_holder(self, held: Held, seat: int) -> int:
        following = (seat + 1) % self._players
        while following != seat and not held[following].cards:
            following = (following + 1) % self._players
        return following

    def worth_of_end(self, out: Seats, earned: Earned) -> float:
        if (out, earned) not in self._ends:
            score = [earned[side] + points for side, points in enumerate(place_points(self._rules, out))]
            self._ends[out, earned] = self._worth(score, earned[self._sides :])
        return self._ends[out, earned]
