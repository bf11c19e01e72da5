"""The rooms that the lobby lists."""

from typing import NamedTuple

from django.db.models import Case, Count, Q, QuerySet, When

from games.models import Room
from games.models.options import rules_from
from games.table.policy import Arranged, AtClub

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


def rooms_of(user_id: int | None) -> QuerySet[Room]:
    """Where someone has a seat, or one to take back."""
    mine = (
        Room.objects.filter(seats__user=user_id or 0)
        .exclude(Arranged.ROOMS | AtClub.ROOMS, status=Room.Status.WAITING)
        .values("pk")
    )
    owned = Room.objects.filter(seats__owner=user_id or 0, status=Room.Status.PLAYING).values("pk")
    return Room.objects.filter(pk__in=mine.union(owned)).select_related("match").order_by("-id")
