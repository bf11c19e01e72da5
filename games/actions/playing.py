"""What a seat does during a match. `turn` is the table's when the player looked at it."""

from dataclasses import dataclass

from games import bots
from games.engine import Cards, read_play
from games.table import Code, Refused, Table, moves, seats
from games.table.refusal import Stale

from .door import Command


@dataclass(frozen=True)
class Play(Command):
    turn: str
    cards: Cards
    careful: bool = False
    """Refuse it if it breaks up a bomb or better, so that the player can think again."""

    stays_in_its_room = True

    def apply(self, table: Table, user_id: int) -> None:
        if not self.cards:
            raise Refused(Code.NO_CARDS)
        before = table.view_for(user_id) if self.careful and table.playing else None
        moves.play(table, user_id, self.turn, self.cards)
        if before:
            play = read_play(before.rules, self.cards, before.to_beat)
            if broken := bots.broken_shape(before.rules, before.hand, play):
                raise Refused(Code.BREAKS_SHAPE, shape=broken)


@dataclass(frozen=True)
class Pass(Command):
    turn: str

    stays_in_its_room = True

    def apply(self, table: Table, user_id: int) -> None:
        moves.play(table, user_id, self.turn, ())


@dataclass(frozen=True)
class Continue(Command):
    """The player has read the score sheet."""

    turn: str

    stays_in_its_room = True

    def apply(self, table: Table, user_id: int) -> None:
        seat = seats.seat_in_play(table, user_id)
        if table.live.game.to_move is not None or self.turn != table.turn:
            raise Stale
        seat.ready = True


@dataclass(frozen=True)
class SetAutoplay(Command):
    on: bool

    def apply(self, table: Table, user_id: int) -> None:
        seats.set_autoplay(seats.seat_in_play(table, user_id), self.on)


@dataclass(frozen=True)
class Resume(Command):
    def apply(self, table: Table, user_id: int) -> None:
        seats.seat_in_play(table, user_id)
        table.live.match.paused = False
