"""Listing the bombs and better in a hand, weakest first."""

from .cards import Cards
from .rules import Rules
from .shapes import BOMB, BOMB_STEP, DIZHA, TONGZI

_ABOVE_EVERY_ORDER = 5_000


def big_plays(rules: Rules, hand: Cards, floor: int) -> list[Cards]:
    """Those stronger than `floor`. The hand is sorted."""
    plays: list[Cards] = []
    plenty, tongzis, xis = _gather(hand)
    for shape, base in rules.variant.strengths.items():
        order = floor - base
        if order > _ABOVE_EVERY_ORDER:
            continue
        if shape is BOMB:
            _add_bombs(rules, plays, plenty, order)
        elif shape is DIZHA:
            for group in plenty:
                if len(group) >= 8 and group[0] >> 2 > order and (dizha := _dizha(rules, group)):
                    plays.append(dizha)
        else:
            for cards in tongzis if shape is TONGZI else xis:
                if cards[0] > order:
                    plays.append(cards)
    return plays


def _gather(hand: Cards) -> tuple[list[Cards], list[Cards], list[Cards]]:
    """The cards of each rank that has four or more, the 筒子 and the 喜."""
    plenty: list[Cards] = []
    tongzis: list[Cards] = []
    xis: list[Cards] = []
    at = rank_start = card_start = next_rank_at = previous = 0
    for card in hand:
        if card >= next_rank_at:
            if at - rank_start >= 4:
                plenty.append(hand[rank_start:at])
            rank_start, next_rank_at = at, (card | 3) + 1
        if card != previous:
            card_start, previous = at, card
        elif at - card_start == 2:
            tongzis.append((card, card, card))
        elif at - card_start == 3:
            xis.append((card, card, card, card))
        at += 1
    if at - rank_start >= 4:
        plenty.append(hand[rank_start:])
    return plenty, tongzis, xis


def _add_bombs(rules: Rules, plays: list[Cards], groups: list[Cards], order: int) -> None:
    size = order // BOMB_STEP if order > 0 else 4
    while groups:
        longer = []
        for group in groups:
            spare = len(group) - size
            if (
                spare >= 0
                and size * BOMB_STEP + (group[0] >> 2) > order
                and (bomb := _bomb(rules, group, size))
            ):
                plays.append(bomb)
            if spare > 0:
                longer.append(group)
        groups, size = longer, size + 1


def _bomb(rules: Rules, group: Cards, size: int) -> Cards:
    """The lowest `size` cards of a rank that read as a plain bomb; none if they can only be more."""
    if size == 4 and group[0] == group[3]:
        return group[1:5] if len(group) > 4 else ()
    if size == 8 and _dizha(rules, group[:8]):
        return group[:5] + group[6:9] if len(group) > 8 else ()
    return group[:size]


def _dizha(rules: Rules, group: Cards) -> Cards:
    paired = [card for card in dict.fromkeys(group) if group.count(card) >= 2]
    return tuple(sorted(paired * 2)) if len(paired) == 4 and rules.has_dizha else ()
