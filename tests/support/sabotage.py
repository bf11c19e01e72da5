"""Damage to a site's stored data."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.models import Match, Move, Room

_UNPLAYABLE = "5S 7S 9S"


@transaction.atomic
def poison(number):
    """Adds a move that nobody could have made to the room's log."""
    match = _locked_match(number)
    Match.objects.filter(pk=match.pk).update(version=match.version + 1)
    Move.objects.create(
        match=match,
        number=match.version + 1,
        deal_number=match.deal_number,
        seat=0,
        cards=_UNPLAYABLE,
        by=Move.By.COPIED,
        at=timezone.now(),
    )
    return match.room_id


@transaction.atomic
def mend(number):
    match = _locked_match(number)
    match.moves.get(number=match.version, cards=_UNPLAYABLE).delete()
    Match.objects.filter(pk=match.pk).update(version=match.version - 1)


def _locked_match(number):
    room = Room.objects.filter(number=number).exclude(status=Room.Status.CLOSED)
    room.update(revision=F("revision") + 1)
    return Match.objects.get(pk=room.get().match_id)
