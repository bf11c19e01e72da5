"""A slow, literal reading of the shapes. It shares no logic with the engine, and works on card names."""

from collections import Counter
from itertools import product
from typing import NamedTuple

ORDER = ["5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "LJ", "BJ"]


class Reading(NamedTuple):
    shape: str
    rank: int
    length: int
    size: int
    suit: int


def rank_of(card) -> int:
    name = str(card)
    return ORDER.index(name if name in ("LJ", "BJ") else name[:-1])


def suit_of(card) -> int:
    return max("DCHS".find(str(card)[-1]), 0)


def ladder(rules) -> list[str]:
    if rules.mode == "three_decks":
        return ["bomb", "tongzi", "dizha"]
    return ["bomb", "dizha", "tongzi", "xi"] if rules.dizha else ["bomb", "tongzi", "xi"]


def readings(rules, cards) -> list[Reading]:
    """Every shape whose definition the cards meet."""
    size, ranks, faces = len(cards), Counter(map(rank_of, cards)), Counter(map(str, cards))
    extras = 2 if rules.kickers else 0
    found = []

    def add(shape, rank, length=1):
        found.append(Reading(shape, rank, length, size, suit_of(cards[0])))

    for rank, count in ranks.items():
        if count == size == 1:
            add("single", rank)
        if count == size == 2:
            add("pair", rank)
        if count >= 3 and size - 3 <= extras:
            add("triple", rank)
        if count == size >= 4 and rank <= ORDER.index("2"):
            add("bomb", rank)
        if count == size == 8 and list(faces.values()) == [2, 2, 2, 2] and "dizha" in ladder(rules):
            add("dizha", rank)
        if len(faces) == 1 and size == 3:
            add("tongzi", rank)
        if len(faces) == 1 and size == 4:
            add("xi", rank)
    for low, high in product(ranks, ranks):
        span = range(low, high + 1)
        if len(span) < 2 or (high > ORDER.index("A") and not rules.high_runs):
            continue
        if size == 2 * len(span) and all(ranks[rank] == 2 for rank in span):
            add("pair_run", high, len(span))
        if ORDER[high] in ("LJ", "BJ"):
            continue
        if size <= (3 + extras) * len(span) and all(ranks[rank] >= 3 for rank in span):
            add("plane", high, len(span))
    return found


def power(rules, reading) -> tuple[int, ...]:
    """Orders bombs and better; below them all for an ordinary shape."""
    if reading.shape not in ladder(rules):
        return (-1,)
    within = {"bomb": (reading.size, reading.rank), "dizha": (reading.rank,)}
    identical = (reading.rank, reading.suit) if rules.suit_order else (reading.rank,)
    return ladder(rules).index(reading.shape), *within.get(reading.shape, identical)


def beats(rules, reading, table) -> bool:
    if reading.shape in ladder(rules) or table.shape in ladder(rules):
        return power(rules, reading) > power(rules, table)
    return (reading.shape, reading.length) == (table.shape, table.length) and reading.rank > table.rank


def judge(rules, cards, table=None) -> Reading | str:
    """The reading that counts, or the code of the refusal."""
    found = readings(rules, cards)
    if not found:
        return "not_a_shape"
    if table is not None and table.shape == "plane":
        found = [each for each in found if (each.shape, each.length) == ("plane", table.length)] or found
    best = max(found, key=lambda each: (power(rules, each), each.length, each.rank))
    return best if table is None or beats(rules, best, table) else "does_not_beat"


def price(rules, reading, cards) -> tuple:
    """The cheapest play has the lowest price."""
    suits = sorted(suit_of(card) for card in cards if rank_of(card) == reading.rank)
    return power(rules, reading), reading.rank, reading.size, suits


def selections(hand):
    """Every distinct, non-empty choice of cards."""
    faces = Counter(hand)
    for counts in product(*(range(count + 1) for count in faces.values())):
        if any(counts):
            yield tuple(card for card, count in zip(faces, counts, strict=True) for _ in range(count))


def bonus(rules, reading) -> int:
    name = ORDER[reading.rank]
    if reading.shape == "xi" and rules.mode == "four_decks":
        return 200 if name in ("LJ", "BJ") else 100
    if reading.shape == "xi":
        return {"K": 500, "A": 600, "2": 700}.get(name, 400)
    if reading.shape == "tongzi" and (
        rules.mode == "three_decks" or (rules.mode == "happy_xi" and rules.tongzi_bonus)
    ):
        low = ORDER[ORDER.index(rules.tongzi_from) : ORDER.index("A")]
        return 100 if name in low else {"A": 200, "2": 300, "LJ": 400, "BJ": 400}.get(name, 0)
    return 400 if (reading.shape, rules.mode) == ("dizha", "three_decks") else 0
