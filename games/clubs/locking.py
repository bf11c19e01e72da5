from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from games.models import Club


@contextmanager
def changing_club(club_id: int) -> Iterator[Club]:
    """Lock no room inside this but a new one: settlements and merges take the locks the other way round."""
    with transaction.atomic():
        Club.objects.filter(pk=club_id).update(revision=F("revision") + 1)
        club = Club.objects.get(pk=club_id)
        yield club
        club.save()
