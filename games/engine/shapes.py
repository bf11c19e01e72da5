"""Reading a selection of cards as one shape, and what beats what."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from .cards import ACE, TWO, Card, Cards
from .errors import IllegalMove
from .rules import Rules


class Shape(StrEnum):
    SINGLE = "single"
    PAIR = "pair"
    PAIR_RUN = "pair_run"
    TRIPLE = "triple"
    PLANE = "plane"
    BOMB = "bomb"
    DIZHA = "dizha"
    TONGZI = "tongzi"
    XI = "xi"


_THREE_DECK_ORDER = (Shape.BOMB, Shape.TONGZI, Shape.DIZHA)
_FOUR_DECK_ORDER = (Shape.BOMB, Shape.DIZHA, Shape.TONGZI, Shape.XI)


def big_shapes(rules: Rules) -> tuple[Shape, ...]:
    """The shapes that beat every ordinary one, weakest first."""
    return _THREE_DECK_ORDER if rules.mode == "three_decks" else _FOUR_DECK_ORDER


class Play(NamedTuple):
    shape: Shape
    cards: Cards
    """Sorted, kickers included."""
    rank: int
    """The rank that decides: the highest of a run or of a plane's triples."""
    length: int = 1
    """How many ranks a pair run or a plane spans; 1 for other shapes."""
    strength: int = 0
    """0 for an ordinary shape. Of bombs and better, the greater strength wins."""

    def beats(self, other: "Play") -> bool:
        if self.strength or other.strength:
            return self.strength > other.strength
        return self.shape is other.shape and self.length == other.length and self.rank > other.rank


def read_play(rules: Rules, cards: Iterable[Card], over: Play | None = None) -> Play:
    """The strongest reading of `cards`, led or played on `over`. Raises IllegalMove if it can't be played."""
    ordered = tuple(sorted(cards))
    if not ordered:
        raise IllegalMove("not_a_shape")
    if ordered[0] >> 2 == ordered[-1] >> 2:
        play = _read_one_rank(rules, ordered)
    else:
        play = _read_several_ranks(rules, ordered, over)
    if play is None:
        raise IllegalMove("not_a_shape")
    if over is not None and not play.beats(over):
        raise IllegalMove("does_not_beat")
    return play


def _read_one_rank(rules: Rules, cards: Cards) -> Play | None:
    size, rank = len(cards), cards[0] >> 2
    if size <= 2:
        return Play(Shape.SINGLE if size == 1 else Shape.PAIR, cards, rank)
    if size <= min(4, rules.copies) and cards[0] == cards[-1]:
        return _big_play(rules, Shape.TONGZI if size == 3 else Shape.XI, cards, cards[0])
    if size == 3:
        return Play(Shape.TRIPLE, cards, rank)
    if rank > TWO:
        return None
    if size == 8 and cards[::2] == cards[1::2] and len(set(cards)) == 4:
        return _big_play(rules, Shape.DIZHA, cards, rank)
    return _big_play(rules, Shape.BOMB, cards, size * 32 + rank)


def _big_play(rules: Rules, shape: Shape, cards: Cards, order_in_shape: int) -> Play:
    tier = big_shapes(rules).index(shape) + 1
    return Play(shape, cards, cards[0] >> 2, 1, tier * 10_000 + order_in_shape)


def _read_several_ranks(rules: Rules, cards: Cards, over: Play | None) -> Play | None:
    ranks = [card >> 2 for card in cards]
    size = len(ranks)
    triples = sorted({rank for rank, third in zip(ranks, ranks[2:], strict=False) if rank == third})
    if not triples:
        is_run = ranks[::2] == ranks[1::2] == list(range(ranks[0], ranks[-1] + 1)) and ranks[-1] <= ACE
        return Play(Shape.PAIR_RUN, cards, ranks[-1], size // 2) if is_run else None
    if size <= 5:
        return Play(Shape.TRIPLE, cards, triples[0]) if rules.kickers else None

    run_ending_at: dict[int, int] = {}
    for rank in triples:
        if rank <= ACE:
            run_ending_at[rank] = run_ending_at.get(rank - 1, 0) + 1
    lengths = [max(run_ending_at.values(), default=0)]
    if over is not None and over.shape is Shape.PLANE and over.length < lengths[0]:
        lengths.insert(0, over.length)
    for length in lengths:
        if length >= 2 and size <= length * (5 if rules.kickers else 3):
            top = max(rank for rank, run in run_ending_at.items() if run >= length)
            return Play(Shape.PLANE, cards, top, length)
    return None
