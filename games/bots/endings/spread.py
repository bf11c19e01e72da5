"""Guesses at the hidden hands that are varied rather than likely, so as to meet those that punish a move."""

from collections.abc import Iterator
from random import Random

from games.engine import Card, Cards, View
from games.engine.cards import by_rank

_DRAWS = 40
_SAME_RANK_ODDS = 0.4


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
