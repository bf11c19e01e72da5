"""Choosing a move in an ending, by solving it for many guesses at the hidden hands."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from games.engine import Card, Cards, View, read_play
from games.engine.cards import by_rank, without

from .hands import Step
from .solver import OutOfWork, Solver, Worth

_MOST_OWN_CARDS, _MOST_CARDS = 9, 14
_WORK, _WORK_KEPT_TO_CORRECT = 12_000, 8_000
_FEWEST_GUESSES = 6
_HAIR = 1e-6
_DRAWS = 40
_SAME_RANK_ODDS = 0.4


def is_an_ending(view: View) -> bool:
    return len(view.hand) <= _MOST_OWN_CARDS and sum(view.hand_sizes) <= _MOST_CARDS


class Ending:
    """One decision's questions share a fixed amount of work. Each is answered from the guesses solved."""

    def __init__(self, view: View, worth: Worth) -> None:
        self._view, self._solver = view, Solver(view, worth)
        self._solver.work = _WORK

    def mean_worths(self, moves: Sequence[Cards], guesses: Iterable[Sequence[Cards]]) -> list[float]:
        """A guess has a hand for every seat. All are 0 if too few could be solved."""
        solver, steps = self._solver, [*map(self._step, moves)]
        solver.work -= _WORK_KEPT_TO_CORRECT
        solved: list[list[float]] = []
        with suppress(OutOfWork):
            for held, times in Counter(map(solver.held, guesses)).items():
                solved += [[solver.value(held, step) for step in steps]] * times
        solver.work += _WORK_KEPT_TO_CORRECT
        if len(solved) < _FEWEST_GUESSES:
            return [0] * len(moves)
        return [sum(worths) / len(solved) for worths in zip(*solved, strict=True)]

    def corrected(self, cards: Cards) -> Cards:
        """`cards`, unless another move is never worse, whatever the hidden hands, and sometimes better."""
        solver, own = self._solver, self._step(cards)
        gains: dict[Step | None, float] = {move: 0 for move in solver.moves() if not _is_same(move, own)}
        guesses = dict.fromkeys(map(solver.held, varied_hands(self._view))) if gains else {}
        solved = 0
        with suppress(OutOfWork):
            for held in guesses:
                bar = solver.value(held, own)
                values = {move: solver.value(held, move, low=bar - _HAIR) for move in gains}
                gains = {
                    move: gains[move] + value - bar for move, value in values.items() if value > bar - _HAIR
                }
                solved += 1
                if not gains:
                    break
        if solved < min(_FEWEST_GUESSES, len(guesses)) or max(gains.values(), default=0) < _HAIR:
            return cards
        best = max(gains, key=gains.__getitem__)
        return best.cards if best else ()

    def _step(self, cards: Cards) -> Step | None:
        if not cards:
            return None
        view = self._view
        return self._solver.step_for(read_play(view.rules, cards, view.to_beat), without(view.hand, cards))


def _is_same(move: Step | None, other: Step | None) -> bool:
    return (move.table, move.left) == (other.table, other.left) if move and other else move is other


def varied_hands(view: View) -> Iterator[list[Cards]]:
    """By seat. The same view always gets the same guesses."""
    rng, unseen = Random(0), by_rank(view.unseen)
    queues: list[list[int]] = [[] for _seat in view.hand_sizes]
    for _ in range(_DRAWS):
        left = {rank: list(group) for rank, group in unseen.items()}
        yield [
            view.hand if seat == view.seat else _drawn(left, queues[seat], size, rng)
            for seat, size in enumerate(view.hand_sizes)
        ]


def _drawn(left: dict[int, list[Card]], queue: list[int], size: int, rng: Random) -> Cards:
    """Takes the cards from `left`. Ranks come off a shuffled queue, so that each soon has its turn."""
    hand: list[Card] = []
    while len(hand) < size:
        if hand and rng.random() < _SAME_RANK_ODDS:
            rank = hand[-1].rank
        else:
            queue += [] if queue else rng.sample([*left], len(left))
            rank = queue.pop()
        if group := left[rank]:
            is_twin = hand and hand[-1] in group and rng.random() < _SAME_RANK_ODDS
            hand.append(hand[-1] if is_twin else rng.choice(group))
            group.remove(hand[-1])
    return tuple(sorted(hand))
