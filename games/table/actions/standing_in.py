"""During a match, between those who play and those who watch: another's seat, or a look at a hand."""

from dataclasses import dataclass

from accounts.models import User
from games.refusals import Stale
from games.table import Table, onlookers, seats, stand_ins, votes

from .door import Command


@dataclass(frozen=True)
class Claim(Command):
    """Takes a seat that nobody is playing, or asks the table for one whose holder is away."""

    seat: int
    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        user, seat = User.objects.get(pk=user_id), table.seat_at(self.seat)
        if seat and seat is table.seat_of(user_id):
            raise Stale
        if seat and seat in stand_ins.unplayed_seats(table):
            stand_ins.take(table, user, seat)
        else:
            votes.claim(table, user, self.seat)


@dataclass(frozen=True)
class Lend(Command):
    """你替我打一会儿."""

    occupant: int
    """Of the spectator's place."""

    def apply(self, table: Table, user_id: int) -> None:
        seat = seats.seat_in_play(table, user_id)
        visitor = next((each for each in table.visitors if each.pk == self.occupant), None)
        if visitor is None:
            raise Stale
        stand_ins.lend(table, seat, visitor)


@dataclass(frozen=True)
class AskToLook(Command):
    seat: int

    def apply(self, table: Table, user_id: int) -> None:
        votes.ask_to_look(table, user_id, self.seat)


@dataclass(frozen=True)
class EndLooking(Command):
    """An onlooker steps back, or a player sends hers away. What they have seen still counts."""

    def apply(self, table: Table, user_id: int) -> None:
        if seat := table.seat_of(user_id):
            onlookers.send_away(table, seat.index)
        elif visitor := table.visitor(user_id):
            visitor.behind = None
