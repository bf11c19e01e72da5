"""A person's own calls, and which recordings a table hears."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.belongings import Merge
from games.models import Member, Recording, Room, Seat
from games.models.room import PHRASES
from games.table import Table, changing
from games.table.policy import let_in
from games.words import SHAPE_NAMES

CALLS = {
    "pass": _("Pass"),
    **{
        str(shape): SHAPE_NAMES[shape]
        for shape in sorted(SHAPE_NAMES, key=lambda each: each not in ("bomb", "tongzi", "xi"))
    },
    **PHRASES,
}
"""What can be recorded, the most wanted first. The names are those of the site's `voice` folder."""


def record(user_id: int, name: str, mp3: bytes | None) -> None:
    """With None, it deletes that one."""
    with transaction.atomic():
        let_in(user_id)
        Recording.objects.filter(user=user_id, name=name).delete()
        if mp3:
            Recording.objects.create(user_id=user_id, name=name, mp3=mp3)
    lent_to = Member.objects.filter(user=user_id, voice_lent_at__isnull=False).values("club")
    _tell_tables(Q(pk__in=Seat.objects.filter(user=user_id).values("room")) | Q(club__in=lent_to))


def lend(member: Member, on: bool) -> None:
    Member.objects.filter(pk=member.pk).update(voice_lent_at=timezone.now() if on else None)
    _tell_tables(Q(club=member.club_id))


def lender_to(club_id: int | None) -> Member | None:
    lenders = Member.objects.active().filter(club=club_id, voice_lent_at__isnull=False, user__is_muted=False)
    return lenders.filter(user__in=Recording.objects.values("user")).order_by("voice_lent_at").last()


def heard_at(table: Table) -> tuple[QuerySet[Recording], int | None]:
    """Those of its players, and of the user who has lent hers to its club. A mute silences them too."""
    lender = lender_to(table.room.club_id) if table.room.club_id else None
    lender_id = lender.user_id if lender else None
    user_ids = [lender_id, *(seat.user_id for seat in table.holders)]
    return Recording.objects.filter(user__in=user_ids, user__is_muted=False), lender_id


def by_person(table: Table) -> dict[int | None, dict[str, int]]:
    """For each player: the id of the recording for each call, her own before the club's."""
    recordings, lender_id = heard_at(table)
    own: dict[int | None, dict[str, int]] = defaultdict(dict)
    for user_id, name, pk in recordings.values_list("user", "name", "pk"):
        own[user_id][name] = pk
    return {seat.user_id: own[lender_id] | own[seat.user_id] for seat in table.holders.people}


def move(merge: Merge) -> None:
    """Where both have recorded a call, the account's stays."""
    has = list(Recording.objects.filter(user=merge.into).values_list("name", flat=True))
    Recording.objects.filter(user=merge.guest).exclude(name__in=has).update(user=merge.into)


def _tell_tables(which: Q) -> None:
    rooms = Room.objects.filter(which, status__in=[Room.Status.WAITING, Room.Status.PLAYING])
    for room_id in list(rooms.values_list("pk", flat=True)):
        with changing(room_id) as table:
            table.room.voices_version += 1
