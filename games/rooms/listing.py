"""The rooms that the lobby lists, and joining the best of them."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Case, Count, Q, QuerySet, When

from accounts.models import User
from games.models import Room
from games.models.options import rules_from
from games.refusals import Busy, Refused
from games.table.actions.door import perform
from games.table.actions.seating import Sit
from games.table.policy import Alone, Arranged, AtClub

LISTED = 30
# Not a cast, which one room's damaged rules would make fail for all.
_SIZE = Case(*(When(rules__players=size, then=size) for size in (2, 3, 4)), default=0)


class Wanted(NamedTuple):
    mode: str = ""
    players: int | None = None
    free_only: bool = False


def public_rooms(wanted: Wanted) -> list[Room]:
    """Those that can be joined come first, the fullest on top. Each has `free`, its number of free seats."""
    rooms = (
        Room.objects.filter(public=True, locked=False, status__in=[Room.Status.WAITING, Room.Status.PLAYING])
        .annotate(
            free=_SIZE - Count("seats"),
            present=Count("seats", filter=Q(seats__user__isnull=False, seats__away_since=None)),
        )
        .filter(present__gt=0)
    )
    if wanted.mode:
        rooms = rooms.filter(rules__mode=wanted.mode)
    if wanted.players:
        rooms = rooms.filter(rules__players=wanted.players)
    if wanted.free_only:
        rooms = rooms.filter(free__gt=0)
    rooms = rooms.order_by(Case(When(free__lte=0, then=1), default=0), "free", "-id")
    return [room for room in rooms.prefetch_related("seats")[:LISTED] if rules_from(room.rules)]


def rooms_of(user_id: int) -> QuerySet[Room]:
    """Where someone has a seat, or one to take back."""
    mine = (
        Room.objects.filter(seats__user=user_id)
        .exclude(Arranged.ROOMS | AtClub.ROOMS | Alone.ROOMS, status=Room.Status.WAITING)
        .values("pk")
    )
    owned = Room.objects.filter(seats__owner=user_id, status=Room.Status.PLAYING).values("pk")
    return Room.objects.filter(pk__in=mine.union(owned)).select_related("match").order_by("-id")


def quick_join(user: User, wanted: Wanted, beside: Collection[int] = ()) -> Room | None:
    """Not a room whose host has removed any of those `beside` the user on their phone."""
    for room in public_rooms(wanted._replace(free_only=True)):
        is_seated = any(seat.user_id == user.pk for seat in room.seats.all())
        if not (is_seated or room.visitors.filter(removed=True, user__in=beside).exists()):
            with suppress(Refused, Busy):
                perform(room.pk, user.pk, Sit(), wait=False)
                return room
    return None
