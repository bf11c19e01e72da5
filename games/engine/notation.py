"""Reading cards as people type them."""

import re
import unicodedata

from .cards import JOKERS, RANK_NAMES, SUITED_CARDS, TEN, Card, Cards

_SUIT_SPELLINGS = (
    ("♦", "♢", "方块", "方片"),
    ("♣", "♧", "梅花", "草花"),
    ("♥", "♡", "❤", "红桃", "红心"),
    ("♠", "♤", "黑桃"),
)
_PASSES = {"PASS", "不要", "过"}
_EMOJI_SELECTORS = dict.fromkeys((0xFE0E, 0xFE0F))
_WORD = re.compile(r"[^\s,、]+")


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
        raise ValueError('cards must be text, such as "5S 10H"')
    words = _WORD.findall(unicodedata.normalize("NFKC", text).translate(_EMOJI_SELECTORS))
    if len(words) == 1 and words[0].upper() in _PASSES:
        return ()
    for word in words:
        if word.upper() not in _CARDS:
            raise ValueError(f"{word[:20]!r} is not a card of this game")
    return tuple(_CARDS[word.upper()] for word in words)
