"""Calling a club's members to a waiting table, and answering."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef

from dtz_site.common import limits
from games.models import Call, Club, Member, Player
from games.refusals import Code, Refused, Stale
from games.table import Table, calls, seats

from .door import Command


@dataclass(frozen=True)
class CallMembers(Command):
    member: int | None = None
    """With None, everyone who has not said "not today"."""

    def apply(self, table: Table, user_id: int) -> None:
        mine = seats.seat_held_by(table, user_id)
        if not calls.wants_players(table):
            raise Stale
        members = Member.objects.active().filter(club=table.room.club_id)
        if self.member is None:
            declined = _declined_today(table)
            calls.note_refusals(table, mine, declined)
            calls.ring(table, mine, dict(members.exclude(user__in=declined).values_list("user", "name")))
        elif one := dict(members.filter(pk=self.member).values_list("user", "name")):
            calls.ring(table, mine, one, insists=True)
        else:
            raise Stale
        if not limits.CALLS.allows(user_id):
            raise Refused(Code.TOO_MANY_CALLS)


@dataclass(frozen=True)
class AnswerCall(Command):
    said: Call.Answer
    is_for_outsiders = True

    def apply(self, table: Table, user_id: int) -> None:
        calls.answer(table, user_id, self.said)


def _declined_today(table: Table) -> dict[int, str]:
    """Less those who have played after all."""
    club = Club.objects.get(pk=table.room.club_id or 0)
    since = Player.objects.filter(
        user=OuterRef("user"), match__room__club=club, match__ended_at__gt=OuterRef("declined_at")
    )
    recent = club.members.active().filter(~Exists(since), declined_at__gt=table.now - timedelta(days=1))
    return {
        user_id: name
        for user_id, name, at in recent.values_list("user", "name", "declined_at")
        if at and club.evening_of(at) == club.evening_of(table.now)
    }
