"""What to do on a turn, a pass included, and one reason that is true of the position."""

from enum import StrEnum, auto
from typing import NamedTuple

from games.engine import Cards, IllegalMove, Play, View, bonus_for, card_points, playable, read_play
from games.engine.cards import by_rank, without

from . import heuristic, players
from .breakage import broken_shape
from .players import hints

FEW_POINTS = 15
FEW_CARDS = 4


class Reason(StrEnum):
    """The values are stable. docs/bots.md says what each one claims."""

    CANNOT_BEAT = auto()
    PARTNER_IS_WINNING = auto()
    FEW_POINTS = auto()
    KEEP_BOMB = auto()
    KEEP_SHAPES = auto()
    WAIT = auto()

    GO_OUT = auto()
    LAST_TRICK = auto()
    BREAKS_SHAPE = auto()
    BONUS = auto()

    ADD_POINTS = auto()
    BEATS_PARTNER = auto()
    BLOCK = auto()
    WIN_POINTS = auto()
    TAKE_LEAD = auto()

    BONUS_NEXT = auto()
    HELP_PARTNER = auto()
    LEAD_HIGH = auto()
    RISKS_LAST_CARD = auto()
    TOO_LONG_TO_FOLLOW = auto()
    LOWEST = auto()
    SHED = auto()


class Advice(NamedTuple):
    cards: Cards
    """Empty for a pass."""
    reason: Reason


def advise(view: View) -> list[Advice]:
    """Best first, and empty unless it is the viewer's turn.

    It starts with `normal`'s own move. Going out and passing are there whenever they are legal.
    """
    return (
        [Advice(cards, reason_for(view, cards)) for cards in advised_moves(view)] if view.is_my_turn else []
    )


def advised_moves(view: View) -> list[Cards]:
    moves = [players.normal(view), *_going_out(view), *hints(view), *[()] * view.may_pass]
    return list(dict.fromkeys(map(_sorted, moves)))


def _sorted(cards: Cards) -> Cards:
    return tuple(sorted(cards))


def _going_out(view: View) -> list[Cards]:
    try:
        return [read_play(view.rules, view.hand, view.to_beat).cards]
    except IllegalMove:
        return []


def reason_for(view: View, cards: Cards) -> Reason:
    """For any legal move."""
    if not cards:
        return _to_pass(view)
    play = read_play(view.rules, cards, view.to_beat)
    if len(cards) == len(view.hand):
        return Reason.GO_OUT
    if view.closing:
        return Reason.LAST_TRICK
    if broken_shape(view.rules, view.hand, play):
        return Reason.BREAKS_SHAPE
    if bonus_for(view.rules, play):
        return Reason.BONUS
    return _to_follow(view, play) if view.to_beat else _to_lead(view, play)


def _partner(view: View) -> int | None:
    assert view.seat is not None
    return view.rules.partner_of(view.seat)


def _to_pass(view: View) -> Reason:
    assert view.to_beat is not None
    answers = [
        read_play(view.rules, each, view.to_beat) for each in playable(view.rules, view.hand, view.to_beat)
    ]
    if not answers:
        return Reason.CANNOT_BEAT
    if view.table_seat == _partner(view):
        return Reason.PARTNER_IS_WINNING
    whole = [play for play in answers if not broken_shape(view.rules, view.hand, play)]
    if whole and all(play.strength for play in whole):
        is_cheap = view.trick_points <= FEW_POINTS and not bonus_for(view.rules, view.to_beat)
        return Reason.FEW_POINTS if is_cheap else Reason.KEEP_BOMB
    return (
        Reason.KEEP_SHAPES if all(_splits(view, play) for play in whole if not play.strength) else Reason.WAIT
    )


def _splits(view: View, play: Play) -> bool:
    """Whether it leaves behind some of a rank that decides it, or the pair or triple next to its own."""
    held, taken = by_rank(view.hand), by_rank(play.cards)
    ranks = range(play.rank - play.length + 1, play.rank + 1)
    if any(len(held[rank]) > len(taken[rank]) for rank in ranks):
        return True
    runs = heuristic.Split.of(view.rules, view.hand).runs(len(taken[play.rank]))
    return len(play.cards) > 1 and any(set(ranks) < set(by_rank(run)) for run in runs)


def _to_follow(view: View, play: Play) -> Reason:
    assert view.table_seat is not None
    if view.table_seat == _partner(view):
        if play.strength:
            return Reason.BEATS_PARTNER
        return Reason.ADD_POINTS if card_points(play.cards) else Reason.SHED
    if 0 < view.hand_sizes[view.table_seat] <= FEW_CARDS:
        return Reason.BLOCK
    return Reason.WIN_POINTS if view.trick_points else Reason.TAKE_LEAD


def _to_lead(view: View, play: Play) -> Reason:
    size, partner = len(play.cards), _partner(view)
    rivals = [held for seat, held in enumerate(view.hand_sizes) if held and seat not in (view.seat, partner)]
    if _is_one_bonus(view, without(view.hand, play.cards)):
        return Reason.BONUS_NEXT
    if partner is not None and view.hand_sizes[partner] == size <= 2 and _is_low(view, play):
        return Reason.HELP_PARTNER
    if size == min(rivals) == 1:
        return Reason.LEAD_HIGH if play.rank == max(view.hand).rank else Reason.RISKS_LAST_CARD
    # Three cards could be a 筒子, which beats plays of any length.
    if min(rivals) < min(size, 3):
        return Reason.TOO_LONG_TO_FOLLOW
    loose = heuristic.Split.of(view.rules, view.hand).loose
    return Reason.LOWEST if size <= 2 and play.rank == min(loose, default=None) else Reason.SHED


def _is_low(view: View, play: Play) -> bool:
    unseen = view.unseen
    return 2 * sum(card.rank > play.rank for card in unseen) > len(unseen)


def _is_one_bonus(view: View, cards: Cards) -> bool:
    try:
        return bonus_for(view.rules, read_play(view.rules, cards)) > 0
    except IllegalMove:
        return False
