"""Making a move. A person, a bot and a timeout all end in `make_move`."""

from functools import partial

from games import bots, engine
from games.models import Match, Move
from games.refusals import Code, Refused, Stale, refusal_of

from . import attendance, hand_groups, matches, seats, stakes
from .deadlines import clocks_stopped
from .state import Table
from .store import writing


def make_move(table: Table, seat: int, cards: engine.Cards, by: str) -> None:
    """Raises IllegalMove."""
    match, game = table.live
    if by == Move.By.AUTOPLAY:
        stakes.note_help(table)
    table.game = game.play(seat, cards)
    match.version += 1
    match.waiting_since = table.now
    writing.log_moves(
        match, by, table.now, [(match.version, match.deal_number, seat, engine.format_cards(cards))]
    )
    if cards and (mover := table.seat_at(seat)) and mover.groups:
        hand_groups.follow_play(mover, table.game.view(seat).hand, cards)
    if table.game.to_move is None:
        matches.close_deal(table)


def play(table: Table, user_id: int, turn: str, cards: engine.Cards) -> None:
    seat = seats.seat_in_play(table, user_id)
    if turn != table.turn:
        raise Stale
    if seat.is_away:
        attendance.come(table, seat)
    if clocks_stopped(table):
        raise Refused(Code.STOPPED)
    attendance.set_autoplay(seat, False)
    try:
        make_move(table, seat.index, cards, Move.By.PERSON)
    except engine.IllegalMove as error:
        raise refusal_of(error, table.view_for(user_id)) from None


def time_out(table: Table, turn: str) -> None:
    check_due(table, turn, Match.Due.TIMEOUT)
    game = table.live.game
    seat = table.seat_at(game.to_move)
    assert seat is not None
    table.tell_everyone("timeout", seat.name)
    attendance.time_out(seat)
    make_move(table, seat.index, least_move(game.view(seat.index)), Move.By.TIMEOUT)


def least_move(view: engine.View) -> engine.Cards:
    """A pass, or where that is not allowed, the cheapest play that spoils nothing."""
    return () if view.may_pass else min(view.legal_moves(), key=partial(_harm, view))


def _harm(view: engine.View, cards: engine.Cards) -> tuple[bool, bool, bool]:
    """Whether it breaks up a bomb or better, spends one, and leaves part of a rank behind."""
    play = engine.read_play(view.rules, cards, view.to_beat)
    ranks = {card.rank for card in cards}
    splits = sum(card.rank in ranks for card in view.hand) > len(cards)
    return bots.broken_shape(view.rules, view.hand, play) is not None, play.strength > 0, splits


def check_due(table: Table, turn: str, *kinds: str) -> None:
    """A task may come late, twice, or after a pause began: only the table's own deadline counts."""
    match = table.match
    if not (
        match and turn == table.turn and match.due in kinds and match.due_at and match.due_at <= table.now
    ):
        raise Stale
