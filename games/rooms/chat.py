"""How long chat is kept."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from accounts.transactions import delete_unhurried
from games.models import Message, Room

KEPT = timedelta(days=7)
KEPT_IF_REPORTED = timedelta(days=90)


def delete_old() -> None:
    """Of closed rooms, where no player can read it any more."""
    now = timezone.now()
    old = Q(reported=False, at__lt=now - KEPT) | Q(at__lt=now - KEPT_IF_REPORTED)
    delete_unhurried(Message.objects.filter(old, room__status=Room.Status.CLOSED), at_a_time=500)
