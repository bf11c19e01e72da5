"""The rules of thumb that the lessons teach. The coach warns of breaking one, and says why when it does."""

from enum import StrEnum, auto

from games.bots.breakage import broken_shape
from games.bots.endings import richest_reply
from games.bots.heuristic import Split
from games.engine import Cards, IllegalMove, Play, Shape, View, bonus_for, card_points, read_play
from games.engine.cards import TWO

_RICH_TRICK = 40


class Thumb(StrEnum):
    GO_OUT = auto()
    TAKE_THE_LAST_TRICK = auto()
    KEEP_SHAPES_WHOLE = auto()
    LET_THE_PARTNER_WIN = auto()
    BLOCK_A_LAST_CARD = auto()
    FIGHT_FOR_POINTS = auto()
    SAVE_BOMBS = auto()


def play_of(view: View, cards: Cards) -> Play | None:
    """None for a pass."""
    return read_play(view.rules, cards, view.to_beat) if cards else None


def stakes_of(view: View) -> int:
    """What the open trick pays if the play on the table stands."""
    return view.trick_points + view.trick_bonus


def is_partners_trick(view: View) -> bool:
    assert view.seat is not None
    return view.to_beat is not None and view.table_seat == view.rules.partner_of(view.seat)


def opponents_cards(view: View) -> list[int]:
    """Of each who still holds any."""
    assert view.seat is not None
    side_of = view.rules.side_of
    return [size for seat, size in enumerate(view.hand_sizes) if size and side_of(seat) != side_of(view.seat)]


def earned_by_reply(view: View, play: Play | None) -> int:
    return view.trick_points + card_points(play.cards) + bonus_for(view.rules, play) if play else 0


def feeds_a_last_card(view: View, play: Play) -> bool:
    """Leading a single that an opponent's last card may well beat."""
    is_low = play.shape is Shape.SINGLE and play.rank < min(view.hand[-1].rank, max(view.unseen).rank)
    return view.to_beat is None and is_low and 1 in opponents_cards(view)


def are_alike(view: View, one: Cards, other: Cards) -> bool:
    """Whether two legal moves differ at most in suits that do not matter."""

    def gist(play: Play | None) -> object:
        ranks = play and sorted(card.rank for card in play.cards)
        return play and (play.shape, play.strength, ranks, broken_shape(view.rules, view.hand, play))

    return gist(play_of(view, one)) == gist(play_of(view, other))


def broken_by(view: View, cards: Cards) -> Thumb | None:
    """The first rule that a legal move breaks."""
    play = play_of(view, cards)
    if view.closing:
        is_poorer = earned_by_reply(view, play) < earned_by_reply(view, play_of(view, richest_reply(view)))
        return Thumb.TAKE_THE_LAST_TRICK if is_poorer else None
    if len(cards) == len(view.hand) or view.must_pass:
        return None
    if _can_go_out(view):
        return Thumb.GO_OUT
    if play is None:
        return (
            Thumb.FIGHT_FOR_POINTS if stakes_of(view) >= _RICH_TRICK and not is_partners_trick(view) else None
        )
    if len(cards) <= 2 and broken_shape(view.rules, view.hand, play):
        return Thumb.KEEP_SHAPES_WHOLE
    if is_partners_trick(view) and (play.strength or play.rank >= TWO) and view.may_pass:
        return Thumb.LET_THE_PARTNER_WIN
    if feeds_a_last_card(view, play):
        return Thumb.BLOCK_A_LAST_CARD
    return Thumb.SAVE_BOMBS if _spends_a_bomb_on_nothing(view, play) else None


def _can_go_out(view: View) -> bool:
    try:
        read_play(view.rules, view.hand, view.to_beat)
    except IllegalMove:
        return False
    return True


def _spends_a_bomb_on_nothing(view: View, play: Play) -> bool:
    """Unless it earns a bonus, or nothing smaller is left to lead."""
    has_a_choice = view.may_pass if view.to_beat else bool(Split.of(view.rules, view.hand).loose)
    return bool(play.strength) and has_a_choice and not (stakes_of(view) or bonus_for(view.rules, play))
