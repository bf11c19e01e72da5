"""Asking the table, and answering it. `games.table.votes` has the rules."""

from dataclasses import dataclass

from accounts.models import User
from games.table import Table, votes

from .door import Command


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
class Claim(Command):
    """Asks for a seat whose holder is away."""

    seat: int

    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        votes.claim(table, User.objects.get(pk=user_id), self.seat)
