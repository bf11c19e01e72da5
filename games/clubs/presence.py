"""Who is here, and who is waiting for a steward."""

from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.db import OperationalError
from django.db.models import F, Q
from django.utils import timezone

from games.models import Club, Member, Room, Seat

from . import claims, tables

HERE_FOR = timedelta(seconds=30)
_STAMP_EVERY = timedelta(seconds=8)


class Glance(NamedTuple):
    """A club, as the lobby lists it."""

    club: Club
    others_here: int
    requests: int


def glances(user_id: int) -> list[Glance]:
    own = (
        Member.objects.of(user_id)
        .current()
        .select_related("club")
        .order_by(F("seen_at").desc(nulls_last=True))
    )
    return [
        Glance(
            me.club,
            sum(other != me for other in members_here(me.club, tables.open_tables(me.club_id))),
            len(names_waiting(me.club)) if me.is_steward else 0,
        )
        for me in own
    ]


def note_here(member: Member) -> None:
    now = timezone.now()
    if member.seen_at is None or not now - _STAMP_EVERY < member.seen_at <= now:
        # On a full disk the page is shown all the same.
        with suppress(OperationalError):
            Member.objects.filter(pk=member.pk).update(seen_at=now)


def note_gone(user_id: int) -> None:
    since = timezone.now() - HERE_FOR
    Member.objects.filter(user=user_id, seen_at__gt=since).update(seen_at=since)


def members_here(club: Club, rooms: list[Room]) -> list[Member]:
    """On the club's page, or at one of its tables."""
    since = timezone.now() - HERE_FOR
    seated = [seat.user_id for room in rooms for seat in room.holders.here]
    watching = [each.user_id for room in rooms for each in room.visitors.all() if each.seen_at > since]
    here = Q(seen_at__gt=since) | Q(user__in=[*seated, *watching])
    return list(club.members.current().filter(here).select_related("user"))


def names_waiting(club: Club) -> list[str]:
    asking = club.members.filter(status=Member.Status.ASKING).values_list("name", flat=True)
    return [*asking, *claims.unanswered(club).values_list("member__name", flat=True)]


def call_stewards(club: Club) -> None:
    """A steward at a table does not see the club's page. To be called whenever the waiting ones change."""
    waiting = names_waiting(club)
    stewards = club.members.stewards().values_list("user", flat=True)
    told_before = (
        Seat.objects.filter(room__club=club).exclude(room__knocking="").values_list("user", flat=True)
    )
    for table in tables.tables_with(club.pk, [*stewards, *told_before]):
        table.room.knocking = waiting[-1] if waiting else ""
        if waiting:
            table.tell_everyone("knocks", waiting[-1])
