"""What is wrong with a move, beside a better one. Every fault is true of the position, by its definition."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from games.bots import players
from games.bots.advice import FEW_CARDS, FEW_POINTS
from games.bots.breakage import broken_shape
from games.engine import Cards, Play, Shape, View, bonus_for, card_points, read_play
from games.engine.cards import by_rank

_RICH_TRICK = 40
_LONG_HAND = 15


class Fault(StrEnum):
    MISSED_GOING_OUT = auto()
    POORER_REPLY = auto()
    BREAKS_SHAPE = auto()
    BEATS_PARTNER = auto()
    FEEDS_LAST_CARD = auto()

    LETS_POINTS_GO = auto()
    LETS_THEM_LEAD = auto()
    ADDS_NO_POINTS = auto()
    GIVES_UP_LEAD = auto()

    MISSES_BONUS = auto()
    LEADS_BIG_SHAPE = auto()
    BIG_FOR_LITTLE = auto()
    OVERPAYS = auto()
    RISKS_POINTS = auto()
    FEWER_KICKERS = auto()
    SPLITS_RANK = auto()
    EASIER_TO_BEAT = auto()
    SPENDS_HIGH_CARDS = auto()
    SPENDS_CARDS = auto()
    SHEDS_FEWER = auto()
    OTHER = auto()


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
    def is_plain(self) -> bool:
        """Whether any player would agree, without working anything out."""
        view, played, preferred = self.view, self.played, self.preferred
        match self.fault:
            case Fault.MISSED_GOING_OUT | Fault.POORER_REPLY | Fault.FEEDS_LAST_CARD:
                return True
            case Fault.BREAKS_SHAPE:
                return bool(played and played.shape in (Shape.SINGLE, Shape.PAIR))
            case Fault.BEATS_PARTNER:
                return bool(played and played.strength and not bonus_for(view.rules, played))
            case Fault.LETS_POINTS_GO:
                return stakes_of(view) >= _RICH_TRICK
            case Fault.BIG_FOR_LITTLE:
                return bool(preferred) and len(view.hand) >= _LONG_HAND
            case Fault.LEADS_BIG_SHAPE:
                return len(view.hand) >= _LONG_HAND
        return False


def stakes_of(view: View) -> int:
    """What the open trick pays if the play on the table stands."""
    return view.trick_points + view.trick_bonus


def mistake_in(view: View, cards: Cards, better: Cards) -> Mistake:
    """Both moves are legal for the seat to move, and differ."""
    played, preferred = (
        read_play(view.rules, each, view.to_beat) if each else None for each in (cards, better)
    )
    return Mistake(view, played, preferred, next(faults_of(view, played, preferred), Fault.OTHER))


def plain_blunder(view: View, cards: Cards) -> Mistake | None:
    """A legal move's fault beside the advice, if it is a plain one."""
    advised = players.normal(view)
    if sorted(advised) == sorted(cards):
        return None
    mistake = mistake_in(view, cards, advised)
    return mistake if mistake.is_plain else None


def faults_of(view: View, played: Play | None, preferred: Play | None) -> Iterator[Fault]:
    """The most telling first."""
    if view.closing:
        if _earned_by_reply(view, preferred) > _earned_by_reply(view, played):
            yield Fault.POORER_REPLY
    elif preferred and len(preferred.cards) == len(view.hand):
        yield Fault.MISSED_GOING_OUT
    elif played is None:
        assert preferred is not None
        yield from _of_a_pass(view, preferred)
    elif len(played.cards) < len(view.hand):
        yield from _of_a_play(view, played, preferred)


def _earned_by_reply(view: View, play: Play | None) -> int:
    return view.trick_points + card_points(play.cards) + bonus_for(view.rules, play) if play else 0


def _is_partners_trick(view: View) -> bool:
    assert view.seat is not None
    return view.to_beat is not None and view.table_seat == view.rules.partner_of(view.seat)


def _of_a_pass(view: View, preferred: Play) -> Iterator[Fault]:
    assert view.table_seat is not None
    if _is_partners_trick(view):
        if card_points(preferred.cards):
            yield Fault.ADDS_NO_POINTS
        return
    if stakes_of(view) > FEW_POINTS:
        yield Fault.LETS_POINTS_GO
    if 0 < view.hand_sizes[view.table_seat] <= FEW_CARDS:
        yield Fault.LETS_THEM_LEAD
    yield Fault.MISSES_BONUS if bonus_for(view.rules, preferred) else Fault.GIVES_UP_LEAD


def _of_a_play(view: View, played: Play, preferred: Play | None) -> Iterator[Fault]:
    rules, hand = view.rules, view.hand
    if _damage(view, played) > _damage(view, preferred):
        yield Fault.BREAKS_SHAPE
    if _is_partners_trick(view) and (not preferred or (played.strength and not preferred.strength)):
        yield Fault.BEATS_PARTNER
    if _feeds_a_last_card(view, played) and not (preferred and _feeds_a_last_card(view, preferred)):
        yield Fault.FEEDS_LAST_CARD
    if played.strength and not (preferred and preferred.strength) and not bonus_for(rules, played):
        if view.to_beat is None:
            yield Fault.LEADS_BIG_SHAPE
        elif stakes_of(view) <= FEW_POINTS:
            yield Fault.BIG_FOR_LITTLE
    if preferred is None:
        if card_points(played.cards):
            yield Fault.RISKS_POINTS
        yield Fault.SPLITS_RANK if _splits_a_rank(hand, played) else Fault.SPENDS_CARDS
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
    if view.to_beat and height < preferred_height:
        yield Fault.EASIER_TO_BEAT
    if height > preferred_height:
        yield Fault.SPENDS_HIGH_CARDS
    if len(played.cards) < len(preferred.cards):
        yield Fault.SHEDS_FEWER


def _damage(view: View, play: Play | None) -> int:
    """Breaking up a bomb or better is worse for a single or a pair than for a longer shape."""
    if not (play and broken_shape(view.rules, view.hand, play)):
        return 0
    return 2 if play.shape in (Shape.SINGLE, Shape.PAIR) else 1


def _feeds_a_last_card(view: View, play: Play) -> bool:
    """Leading a single that an opponent's last card may well beat."""
    assert view.seat is not None
    own_side = view.rules.side_of(view.seat)
    return (
        view.to_beat is None
        and play.shape is Shape.SINGLE
        and play.rank < min(view.hand[-1].rank, max(view.unseen).rank)
        and any(
            size == 1 and view.rules.side_of(seat) != own_side for seat, size in enumerate(view.hand_sizes)
        )
    )


def _splits_a_rank(hand: Cards, play: Play) -> bool:
    """Whether a single or a pair leaves behind more cards of its rank."""
    return play.shape in (Shape.SINGLE, Shape.PAIR) and len(by_rank(hand)[play.rank]) > len(play.cards)
