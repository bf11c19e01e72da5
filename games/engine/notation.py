"""Reading cards as people type them."""

import re
import unicodedata

from .cards import JOKERS, RANK_NAMES, SUITED_CARDS, TEN, Card, Cards
from .errors import BadInput, quoted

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
