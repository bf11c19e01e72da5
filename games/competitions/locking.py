from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from games.models import Competition


@contextmanager
def changing_competition(competition_id: int) -> Iterator[Competition]:
    """Lock no room inside this but a new one: settlements and merges take the locks the other way round."""
    with transaction.atomic():
        Competition.objects.filter(pk=competition_id).update(revision=F("revision") + 1)
        competition = Competition.objects.get(pk=competition_id)
        yield competition
        competition.save()
