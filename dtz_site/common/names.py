"""Text that people type: cleaning it, and telling when two names look the same."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import count

import regex

MAX_LETTERS = 12
MAX_CODE_POINTS = 64

_UNSEEN = r"\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Cs}\p{Co}\u2800\U0001D159"
# Joiners and selectors stay only where they hold an emoji together.
_EMOJI = r"\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?"
_INVISIBLE = regex.compile(rf"({_EMOJI}(?:\u200d{_EMOJI})*|[0-9#*]\ufe0f\u20e3)|[{_UNSEEN}]")
_PILED_MARKS = regex.compile(r"(\p{M}{2})\p{M}+")
# In each of the site's languages.
_STAND_IN = regex.compile(r"(?:Guest|游客) ?[0-9]{3}")
_NO_SHAPE = regex.compile(rf"[{_UNSEEN}\p{{M}}\s]")


def visible(text: str) -> str:
    """One line, without the characters that hide, reorder or pile up."""
    shown = _INVISIBLE.sub(lambda found: found[1] or "", " ".join(text.split()))
    return " ".join(_PILED_MARKS.sub(r"\1", unicodedata.normalize("NFC", shown)).split())


def is_stand_in(nickname: str) -> bool:
    """Whether it is one that the site gives to someone who only wanted to practise."""
    return bool(_STAND_IN.fullmatch(nickname))


def letters(text: str) -> list[str]:
    """What a reader counts as characters: a family emoji is one."""
    return list(regex.findall(r"\X", text))


@lru_cache(maxsize=2048)
def skeleton(name: str) -> str:
    """Equal for two names that could be taken for each other."""
    bare = _NO_SHAPE.sub("", unicodedata.normalize("NFKD", name))
    folded = "".join(map(_prototype, bare)).casefold()
    # A capital I passes for a small l, and case is ignored, so i and l fall together.
    return "".join(map(_prototype, folded)).casefold().replace("i", "l")


def distinct(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if it looks like one that is taken."""
    looks = {skeleton(other) for other in taken}
    numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in numbered if skeleton(candidate) not in looks)


@cache
def _prototype(character: str) -> str:
    """One stand-in for each family of look-alikes in Unicode's list."""
    from confusable_homoglyphs.confusables import confusables_data

    family = {character}
    for _step in range(2):
        family |= {twin["c"] for member in family for twin in confusables_data.get(member, ())}
    spellings = {_NO_SHAPE.sub("", member) for member in family} - {""}
    return min(spellings, key=lambda member: (not member.isascii(), -len(member), member), default="")
