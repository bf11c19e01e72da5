"""What a seat does during a match. `version` is the table's `turn` when the player looked at it."""

from dataclasses import dataclass

from games import bots
from games.bots import players
from games.engine import Cards, read_play
from games.models import Room
from games.refusals import Code, Refused, Stale
from games.table import Table, attendance, coaching, hand_groups, moves, seats, stakes, votes
from games.teacher.mistakes import Fault, blunder_in

from .door import Command


@dataclass(frozen=True)
class Play(Command):
    version: str
    cards: Cards
    careful: bool = False
    """Refuse it if it breaks up a bomb or better, so that the player can think again."""
    coached: bool = False
    """Likewise if it breaks a rule of thumb, while the coach is on."""

    def apply(self, table: Table, user_id: int) -> None:
        if not self.cards:
            raise Refused(Code.NO_CARDS)
        before = table.view_for(user_id) if self.careful and table.playing else None
        _move(table, user_id, self.version, self.cards, self.coached)
        if before:
            play = read_play(before.rules, self.cards, before.to_beat)
            if broken := bots.broken_shape(before.rules, before.hand, play):
                raise Refused(Code.BREAKS_SHAPE, shape=broken)


@dataclass(frozen=True)
class Pass(Command):
    version: str
    coached: bool = False

    def apply(self, table: Table, user_id: int) -> None:
        _move(table, user_id, self.version, (), self.coached)


def _move(table: Table, user_id: int, turn: str, cards: Cards, coached: bool) -> None:
    before = table.view_for(user_id) if coached and table.room.coach and table.playing else None
    counsel = coaching.counsel_at(table) if before else None
    # First, because only a legal move can be judged. A refusal undoes it.
    moves.play(table, user_id, turn, cards)
    mistake = before and blunder_in(before, cards, counsel.cards if counsel else players.normal(before))
    if mistake and (table.room.show_counts or mistake.fault is not Fault.FEEDS_LAST_CARD):
        raise Refused(Code.BLUNDER, mistake=mistake)


@dataclass(frozen=True)
class Continue(Command):
    """The player has read the score sheet."""

    version: str

    def apply(self, table: Table, user_id: int) -> None:
        seat = seats.seat_in_play(table, user_id)
        if table.live.game.to_move is not None or self.version != table.turn:
            raise Stale
        seat.ready = True


@dataclass(frozen=True)
class SetAutoplay(Command):
    on: bool

    def apply(self, table: Table, user_id: int) -> None:
        attendance.set_autoplay(seats.seat_in_play(table, user_id), self.on)


@dataclass(frozen=True)
class Resume(Command):
    def apply(self, table: Table, user_id: int) -> None:
        seats.seat_in_play(table, user_id)
        table.live.match.paused = False


@dataclass(frozen=True)
class SetCoach(Command):
    """Once it has been on, the match counts toward nothing."""

    on: bool
    quiet: bool = False
    """It keeps its advice until it is asked for a hint."""

    def apply(self, table: Table, user_id: int) -> None:
        seats.seat_held_by(table, user_id)
        kind = Room.Coach.QUIET if self.quiet else Room.Coach.ADVISING
        coaching.switch(table, kind.value if self.on else "")


@dataclass(frozen=True)
class TakeAdvice(Command):
    """Advice comes with the turn, so the page says when 提示 is first tapped in a match on the ladder."""

    def apply(self, table: Table, user_id: int) -> None:
        seats.seat_in_play(table, user_id)
        if table.gives_advice:
            stakes.note_help(table)


@dataclass(frozen=True)
class Undo(Command):
    """It names where it leads and not the present turn, so the bots' replies never make it stale."""

    to: str

    def apply(self, table: Table, user_id: int) -> None:
        coaching.undo(table, user_id, self.to)


@dataclass(frozen=True)
class Propose(Command):
    kind: str
    seat: int | None = None
    """The one that a bot is to play, for a vote of that kind."""

    def apply(self, table: Table, user_id: int) -> None:
        votes.propose(table, user_id, self.kind, self.seat)


@dataclass(frozen=True)
class Answer(Command):
    vote: int
    agree: bool

    def apply(self, table: Table, user_id: int) -> None:
        votes.answer(table, user_id, self.vote, self.agree)


@dataclass(frozen=True)
class Arrange(Command):
    """Names all of the groups in her hand, so that sending it twice does no harm."""

    deal: str
    groups: tuple[Cards, ...] = ()

    def apply(self, table: Table, user_id: int) -> None:
        seat = seats.seat_in_play(table, user_id)
        if self.deal != table.deal:
            raise Stale
        hand_groups.keep(seat, table.view_for(user_id).hand, self.groups)
