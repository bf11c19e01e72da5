"""Reading a selection of cards as one shape, and what beats what."""

from collections.abc import Iterable
from typing import NamedTuple

from .cards import TWO, Card, Cards
from .errors import IllegalMove
from .modes import Shape
from .rules import Rules

# Looking a member up on its enum is slow in Python 3.11.
SINGLE, PAIR, PAIR_RUN, TRIPLE, PLANE, BOMB, DIZHA, TONGZI, XI = Shape

WIDTHS = {SINGLE: 1, PAIR: 2, PAIR_RUN: 2, TRIPLE: 3, PLANE: 3}
"""How many cards of each of its ranks an ordinary shape has, without kickers."""

# One more card in a bomb outweighs any rank.
BOMB_STEP = 32


def big_shapes(rules: Rules) -> tuple[Shape, ...]:
    """The shapes that beat every ordinary one, weakest first."""
    return tuple(shape for shape in rules.variant.big_shapes if shape is not DIZHA or rules.has_dizha)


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


# Half the cost of `Play(...)`, whose constructor is written in Python. It takes all five fields.
_new = tuple.__new__


def read_play(rules: Rules, cards: Iterable[Card], over: Play | None = None) -> Play:
    """The strongest reading of `cards`, led or played on `over`. Raises IllegalMove if it can't be played."""
    ordered = tuple(sorted(cards))
    size = len(ordered)
    if not size:
        raise IllegalMove("not_a_shape")
    rank, strength = ordered[0] >> 2, 0
    if ordered[-1] >> 2 != rank:
        play = _read_several_ranks(rules, ordered, size, over)
    else:
        if size <= 2:
            shape = SINGLE if size == 1 else PAIR
        elif size <= 4 and ordered[0] == ordered[-1] and (size == 3 or rules.copies == 4):
            shape = TONGZI if size == 3 else XI
            strength = rules.variant.strengths[shape] + ordered[0]
            if not rules.suit_order:
                strength |= 3  # Every suit counts as the highest.
        elif size == 3:
            shape = TRIPLE
        elif rank > TWO:
            raise IllegalMove("not_a_shape")
        elif size == 8 and ordered[::2] == ordered[1::2] and len(set(ordered)) == 4 and rules.has_dizha:
            shape, strength = DIZHA, rules.variant.strengths[DIZHA] + rank
        else:
            shape, strength = BOMB, rules.variant.strengths[BOMB] + size * BOMB_STEP + rank
        play = _new(Play, (shape, ordered, rank, 1, strength))
    if over is None or strength > over.strength or play.beats(over):
        return play
    raise IllegalMove("does_not_beat")


def _read_several_ranks(rules: Rules, cards: Cards, size: int, over: Play | None) -> Play:
    if 4 <= size <= 5:
        # Wherever the kickers sort, the third card is one of the triple.
        rank = cards[2] >> 2
        if cards[0] >> 2 == rank or cards[1] >> 2 == cards[3] >> 2 or (size == 5 and cards[4] >> 2 == rank):
            if not rules.kickers:
                raise IllegalMove("not_a_shape")
            return _new(Play, (TRIPLE, cards, rank, 1, 0))
    if _is_pair_run(rules, cards, size):
        return _new(Play, (PAIR_RUN, cards, cards[-1] >> 2, size // 2, 0))
    return _read_plane(rules, cards, size, over)


def _is_pair_run(rules: Rules, cards: Cards, size: int) -> bool:
    doubled_rank = (cards[0] >> 2) * 2
    for card in cards:
        if card >> 2 != doubled_rank // 2:
            return False
        doubled_rank += 1
    return size % 2 == 0 and cards[-1] >> 2 <= rules.run_top(2)


def _read_plane(rules: Rules, cards: Cards, size: int, over: Play | None) -> Play:
    run_ending_at: dict[int, int] = {}
    highest = rules.run_top(3)
    for at in range(2, size):
        rank = cards[at] >> 2
        if rank == cards[at - 2] >> 2 and rank <= highest:
            run_ending_at[rank] = run_ending_at.get(rank - 1, 0) + 1
    length = max(run_ending_at.values()) if run_ending_at else 0
    room = 3 + rules.kickers_a_triple
    if over is not None and over.shape is PLANE and over.length < length and size <= over.length * room:
        length = over.length
    if length >= 2 and size <= length * room:
        for top in reversed(run_ending_at):
            if run_ending_at[top] >= length:
                return _new(Play, (PLANE, cards, top, length, 0))
    raise IllegalMove("not_a_shape")
