"""What is wrong with a move, beside a better one. Every fault is true of the position, by its definition."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from games.bots.advice import FEW_CARDS, FEW_POINTS
from games.bots.breakage import broken_shape
from games.engine import Cards, Play, Shape, View, bonus_for, card_points
from games.engine.cards import by_rank

from .thumb import (
    Thumb,
    are_alike,
    broken_by,
    earned_by_reply,
    feeds_a_last_card,
    is_partners_trick,
    play_of,
    stakes_of,
)


class Fault(StrEnum):
    MISSED_GOING_OUT = auto()
    POORER_REPLY = auto()
    BREAKS_SHAPE = auto()
    BEATS_PARTNER = auto()
    FEEDS_LAST_CARD = auto()

    LETS_POINTS_GO = auto()
    LETS_THEM_LEAD = auto()
    ADDS_NO_POINTS = auto()

    MISSES_BONUS = auto()
    BIG_FOR_LITTLE = auto()
    OVERPAYS = auto()
    RISKS_POINTS = auto()
    FEWER_KICKERS = auto()
    SPLITS_RANK = auto()
    SHEDS_FEWER = auto()
    OTHER = auto()
    """No fact tells the two moves apart."""


_FAULT_OF = {
    Thumb.GO_OUT: Fault.MISSED_GOING_OUT,
    Thumb.TAKE_THE_LAST_TRICK: Fault.POORER_REPLY,
    Thumb.KEEP_SHAPES_WHOLE: Fault.BREAKS_SHAPE,
    Thumb.LET_THE_PARTNER_WIN: Fault.BEATS_PARTNER,
    Thumb.BLOCK_A_LAST_CARD: Fault.FEEDS_LAST_CARD,
    Thumb.FIGHT_FOR_POINTS: Fault.LETS_POINTS_GO,
    Thumb.SAVE_BOMBS: Fault.BIG_FOR_LITTLE,
}


class Mistake(NamedTuple):
    view: View
    played: Play | None
    """None for a pass."""
    preferred: Play | None
    fault: Fault

    @property
    def better(self) -> Cards:
        """Empty for a pass."""
        return self.preferred.cards if self.preferred else ()

    @property
    def is_telling(self) -> bool:
        return self.fault is not Fault.OTHER


def mistake_in(view: View, cards: Cards, better: Cards) -> Mistake:
    """Both moves are legal for the seat to move, and differ."""
    played, preferred = play_of(view, cards), play_of(view, better)
    if (rule := broken_by(view, cards)) and rule != broken_by(view, better):
        return Mistake(view, played, preferred, _FAULT_OF[rule])
    return Mistake(view, played, preferred, next(_faults_of(view, played, preferred), Fault.OTHER))


def blunder_in(view: View, cards: Cards, advised: Cards) -> Mistake | None:
    """Breaking a rule of thumb, unless the advice makes that same exception, and at no less cost."""
    rule, played, preferred = broken_by(view, cards), play_of(view, cards), play_of(view, advised)
    if rule is None or are_alike(view, cards, advised):
        return None
    is_dearer = played and preferred and played.strength > preferred.strength
    return (
        Mistake(view, played, preferred, _FAULT_OF[rule])
        if rule != broken_by(view, advised) or is_dearer
        else None
    )


def _faults_of(view: View, played: Play | None, preferred: Play | None) -> Iterator[Fault]:
    """The most telling first."""
    if view.closing:
        if earned_by_reply(view, preferred) > earned_by_reply(view, played):
            yield Fault.POORER_REPLY
    elif preferred and len(preferred.cards) == len(view.hand):
        yield Fault.MISSED_GOING_OUT
    elif played is None:
        assert preferred is not None
        yield from _of_a_pass(view, preferred)
    elif len(played.cards) < len(view.hand):
        yield from _of_a_play(view, played, preferred)


def _of_a_pass(view: View, preferred: Play) -> Iterator[Fault]:
    assert view.table_seat is not None
    if is_partners_trick(view):
        if card_points(preferred.cards):
            yield Fault.ADDS_NO_POINTS
        return
    if stakes_of(view) > FEW_POINTS:
        yield Fault.LETS_POINTS_GO
    if 0 < view.hand_sizes[view.table_seat] <= FEW_CARDS:
        yield Fault.LETS_THEM_LEAD
    if bonus_for(view.rules, preferred):
        yield Fault.MISSES_BONUS


def _of_a_play(view: View, played: Play, preferred: Play | None) -> Iterator[Fault]:
    rules, hand = view.rules, view.hand
    if _damage(view, played) > _damage(view, preferred):
        yield Fault.BREAKS_SHAPE
    if is_partners_trick(view) and (not preferred or (played.strength and not preferred.strength)):
        yield Fault.BEATS_PARTNER
    if feeds_a_last_card(view, played) and not (preferred and feeds_a_last_card(view, preferred)):
        yield Fault.FEEDS_LAST_CARD
    is_big = played.strength and not (preferred and preferred.strength)
    if is_big and not bonus_for(rules, played) and stakes_of(view) <= FEW_POINTS:
        yield Fault.BIG_FOR_LITTLE
    if preferred is None:
        if card_points(played.cards):
            yield Fault.RISKS_POINTS
        if _splits_a_rank(hand, played):
            yield Fault.SPLITS_RANK
    else:
        yield from _beside_a_play(view, played, preferred)


def _beside_a_play(view: View, played: Play, preferred: Play) -> Iterator[Fault]:
    height, preferred_height = (played.strength, played.rank), (preferred.strength, preferred.rank)
    if bonus_for(view.rules, preferred) and not bonus_for(view.rules, played):
        yield Fault.MISSES_BONUS
    if height == preferred_height and played.shape is preferred.shape in (Shape.TRIPLE, Shape.PLANE):
        if played.length == preferred.length and len(played.cards) < len(preferred.cards):
            yield Fault.FEWER_KICKERS
    elif view.to_beat and height > preferred_height:
        yield Fault.OVERPAYS
    if _splits_a_rank(view.hand, played) and not _splits_a_rank(view.hand, preferred):
        yield Fault.SPLITS_RANK
    if card_points(played.cards) > card_points(preferred.cards):
        yield Fault.RISKS_POINTS
    if len(played.cards) < len(preferred.cards):
        yield Fault.SHEDS_FEWER


def _damage(view: View, play: Play | None) -> int:
    """Breaking up a bomb or better is worse for a single or a pair than for a longer shape."""
    if not (play and broken_shape(view.rules, view.hand, play)):
        return 0
    return 2 if play.shape in (Shape.SINGLE, Shape.PAIR) else 1


def _splits_a_rank(hand: Cards, play: Play) -> bool:
    """Whether a single or a pair leaves behind odd cards of its rank."""
    return (
        play.shape in (Shape.SINGLE, Shape.PAIR) and 0 < len(by_rank(hand)[play.rank]) - len(play.cards) < 3
    )
