"""A person's photo: keeping it, taking it away, and who may see it."""

import secrets

from django.db import transaction
from django.db.models import Q

from accounts.belongings import Merge
from accounts.models import User
from games.models import Member, Photo, Room, Seat, Visitor
from games.table import changing
from games.table.policy import let_in


def keep(user_id: int, jpeg: bytes) -> None:
    with transaction.atomic():
        let_in(user_id)
        Photo.objects.filter(user=user_id).delete()
        photo = Photo.objects.create(user_id=user_id, key=secrets.token_hex(8), jpeg=jpeg)
        User.objects.filter(pk=user_id).update(photo=photo.key)
    _show_at_tables(user_id)


def remove(user_id: int) -> None:
    with transaction.atomic():
        User.objects.filter(pk=user_id).update(photo="")
        Photo.objects.filter(user=user_id).delete()
    _show_at_tables(user_id)


def may_see(viewer: User, owner_id: int) -> bool:
    """Those at a table where she sits, those in her clubs, and an admin."""
    if viewer.pk == owner_id or viewer.has_perm("games.view_photo"):
        return True
    current = Member.objects.current()
    seated, watching = Seat.objects.held_by(viewer.pk), Visitor.objects.filter(user=viewer, removed=False)
    with_me = Q(pk__in=seated.values("room")) | Q(pk__in=watching.values("room"))
    return (
        current.filter(user=owner_id, club__in=current.filter(user=viewer).values("club")).exists()
        or Room.objects.filter(with_me, seats__user=owner_id).exists()
    )


def move(merge: Merge) -> None:
    """The account's own stays. The seats have moved already."""
    if not Photo.objects.filter(user=merge.into).exists():
        Photo.objects.filter(user=merge.guest).update(user=merge.into)
        User.objects.filter(pk=merge.into.pk).update(photo=merge.guest.photo)
    _show_at_tables(merge.into.pk)


def _show_at_tables(user_id: int) -> None:
    """At once, though a match keeps its players' names."""
    for room_id in list(Seat.objects.filter(user=user_id).order_by("room").values_list("room", flat=True)):
        with changing(room_id) as table:
            for seat in (seat for seat in table.seats if seat.user_id == user_id):
                seat.photo = User.objects.values_list("photo", flat=True).get(pk=user_id)
