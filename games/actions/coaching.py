"""What someone who is alone with bots may ask of the coach."""

from dataclasses import dataclass

from games.models import Room
from games.table import Table, coaching, seats

from .door import Command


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
class Undo(Command):
    """It names where it leads and not the present turn, so the bots' replies never make it stale."""

    to: str

    def apply(self, table: Table, user_id: int) -> None:
        coaching.undo(table, user_id, self.to)
