"""The cards that a player keeps together in her hand."""

from collections import Counter
from collections.abc import Iterable

from games.engine import Cards, format_cards, parse_cards
from games.models import Seat


def groups_of(seat: Seat | None) -> tuple[Cards, ...]:
    return tuple(map(parse_cards, seat.groups)) if seat else ()


def keep(seat: Seat, hand: Cards, groups: Iterable[Cards]) -> None:
    """Those that the hand holds, one after another."""
    left, seat.groups = Counter(hand), []
    for group in groups:
        if len(group) > 1 and Counter(group) <= left:
            left -= Counter(group)
            seat.groups.append(format_cards(sorted(group)))


def follow_play(seat: Seat, hand: Cards, played: Cards) -> None:
    """A group goes when it is played, even if the hand has the same cards again, or when it is broken."""
    unspent, kept = Counter(played), []
    for group in groups_of(seat):
        if Counter(group) <= unspent:
            unspent -= Counter(group)
        else:
            kept.append(group)
    keep(seat, hand, kept)
