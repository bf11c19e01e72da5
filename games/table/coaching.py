"""The coach, for someone alone with bots: switching it, keeping its counsel, and taking a move back."""

from games import engine
from games.models import Deal, Move
from games.models.match import turn_name
from games.refusals import Code, Refused, Stale
from games.teacher.asking import has_a_choice
from games.teacher.opinions import Counsel

from . import attendance, seats, stakes
from .deadlines import clocks_stopped
from .state import Table
from .store import reading


def switch(table: Table, kind: str) -> None:
    """To a `Room.Coach`, or off with none. It stays so for the next match, if that is solo too."""
    if kind:
        if not table.playing:
            raise Stale
        if not table.may_have_coach:
            raise Refused(Code.NO_COACH)
        table.live.match.coached = True
        stakes.note_help(table)
    elif table.playing and table.room.coach:
        # The turn's clock, if the room has one, starts afresh.
        table.live.match.waiting_since = None
    table.room.coach = kind


def keep(table: Table, counsel: Counsel | None) -> None:
    """For the present turn. None if the judge failed."""
    table.live.match.counsel = {"turn": table.turn}
    if counsel:
        cards, instead_of = map(engine.format_cards, counsel[:2])
        table.live.match.counsel |= {"cards": cards, "instead_of": instead_of, "gain": counsel.gain}


def counsel_at(table: Table) -> Counsel | None:
    """None until the judge has answered, unless there is no choice to make."""
    kept, game = table.live.match.counsel, table.live.game
    if game.to_move is not None and not has_a_choice(view := game.view(game.to_move)):
        return Counsel(view.legal_moves()[0])
    if kept.get("turn") != table.turn or "cards" not in kept:
        return None
    return Counsel(engine.parse_cards(kept["cards"]), engine.parse_cards(kept["instead_of"]), kept["gain"])


def turn_to_undo(table: Table, view: engine.View) -> str:
    """The turn that taking a move back would return the viewer to, if there is one."""
    match, count = table.live.match, _moves_since_choosing(view)
    return turn_name(match.pk, match.version - count, match.undos) if count else ""


def undo(table: Table, user_id: int, back_to: str) -> None:
    """Cuts the log back to the person's last choice in this deal, which may have ended since."""
    seat = seats.seat_in_play(table, user_id)
    if not table.room.coach:
        raise Refused(Code.NO_COACH)
    match, view = table.live.match, table.view_for(user_id)
    if not back_to or back_to != turn_to_undo(table, view):
        raise Stale
    attendance.come(table, seat)
    if clocks_stopped(table):
        raise Refused(Code.STOPPED)
    match.version -= _moves_since_choosing(view)
    match.undos += 1
    match.waiting_since = table.now
    Move.objects.filter(match_id=match.pk, number__gt=match.version).delete()
    Deal.objects.filter(match_id=match.pk, number=match.deal_number).update(score=None)
    table.game = reading.replay_deal(match, match.deal_number)
    seat.ready = False
    attendance.set_autoplay(seat, False)


def _moves_since_choosing(view: engine.View) -> int:
    """That choice included, or 0 if there was none. A forced pass is none: it would only be made again."""
    count = 0
    for moves in (view.trick, *(trick.moves for trick in reversed(view.tricks))):
        for at, (seat, play) in reversed(list(enumerate(moves))):
            count += 1
            if seat == view.seat and (play or _could_beat(view, moves[:at])):
                return count
    return 0


def _could_beat(view: engine.View, moves: tuple[engine.Move, ...]) -> bool:
    to_beat = next(play for _seat, play in reversed(moves) if play)
    return any(engine.playable(view.rules, view.hand, to_beat))
