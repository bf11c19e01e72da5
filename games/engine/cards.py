"""Cards, and how people write them."""

import re
import unicodedata
from collections.abc import Iterable

from .errors import BadInput, quoted

FIVE, TEN, JACK, QUEEN, KING, ACE, TWO, LITTLE_JOKER, BIG_JOKER = 5, 10, 11, 12, 13, 14, 15, 16, 17
RANKS = range(FIVE, BIG_JOKER + 1)
RANK_NAMES = dict(
    zip(RANKS, ["5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "LJ", "BJ"], strict=True)
)
SUIT_LETTERS = "DCHS"
_POINTS = {FIVE: 5, TEN: 10, KING: 10}
_SUIT_SPELLINGS = (
    ("♦", "♢", "方块", "方片"),
    ("♣", "♧", "梅花", "草花"),
    ("♥", "♡", "❤", "红桃", "红心"),
    ("♠", "♤", "黑桃"),
)
_PASSES = {"PASS", "不要", "过"}
# Emoji selectors vanish; the zero-width spaces that chat programs paste in count as spaces.
_INVISIBLES = dict.fromkeys((0xFE0E, 0xFE0F), "") | dict.fromkeys((0x200B, 0xFEFF), " ")
_WORD = re.compile(r"[^\s,、]+")


class Card(int):
    """One card face: `4 * rank + suit`, so that cards sort by rank, then suit, and equal means identical."""

    __slots__ = ()

    @property
    def rank(self) -> int:
        """5 to 10 as printed, then J 11, Q 12, K 13, A 14, 2 15, little joker 16, big joker 17."""
        return self >> 2

    @property
    def suit(self) -> int:
        """0 to 3 for diamonds, clubs, hearts and spades; 0 for a joker."""
        return self & 3

    @property
    def points(self) -> int:
        return _POINTS.get(self >> 2, 0)

    def __str__(self) -> str:
        return _NAMES[self]

    __repr__ = __str__


Cards = tuple[Card, ...]

SUITED_CARDS: Cards = tuple(Card(code) for code in range(4 * FIVE, 4 * LITTLE_JOKER))
JOKERS: Cards = (Card(4 * LITTLE_JOKER), Card(4 * BIG_JOKER))
_NAMES = [
    RANK_NAMES.get(code >> 2, "") + SUIT_LETTERS[code & 3] * (code >> 2 <= TWO)
    for code in range(4 * BIG_JOKER + 4)
]


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join([_NAMES[card] for card in cards])


def card_points(cards: Iterable[Card]) -> int:
    return sum([_POINTS.get(card >> 2, 0) for card in cards])


def by_rank(cards: Iterable[Card]) -> dict[int, list[Card]]:
    """The cards of each rank that is present. Ranks and suits both run from low to high."""
    groups: dict[int, list[Card]] = {}
    next_rank_at = 0
    for card in sorted(cards):
        if card >= next_rank_at:
            group = groups[card >> 2] = [card]
            next_rank_at = (card | 3) + 1
        else:
            group.append(card)
    return groups


def without(cards: Iterable[Card], removed: Iterable[Card]) -> Cards:
    """What is left of `cards`, in their order. Raises ValueError if one to remove is not among them."""
    left = list(cards)
    for card in removed:
        left.remove(card)
    return tuple(left)


def _spellings() -> dict[str, Card]:
    little, big = JOKERS
    spellings = {"LJ": little, "小王": little, "BJ": big, "大王": big}
    for card in SUITED_CARDS:
        for rank in ("10", "T") if card.rank == TEN else (RANK_NAMES[card.rank],):
            spellings[rank + str(card)[-1]] = card
            for suit in _SUIT_SPELLINGS[card.suit]:
                spellings[rank + suit] = spellings[suit + rank] = card
    return spellings


_CARDS = _spellings()


def parse_cards(text: str) -> Cards:
    """The cards in the order typed; none for an empty text or a pass. Raises ValueError on anything else."""
    if not isinstance(text, str):
        raise BadInput("cards_not_text")
    words = _WORD.findall(unicodedata.normalize("NFKC", text).translate(_INVISIBLES))
    if len(words) == 1 and words[0].upper() in _PASSES:
        return ()
    for word in words:
        if word.upper() not in _CARDS:
            raise BadInput("unknown_card", word=quoted(word))
    return tuple(_CARDS[word.upper()] for word in words)
