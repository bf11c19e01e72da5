from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from games.models import Competition


@contextmanager
def changing_competition(competition_id: int) -> Iterator[Competition]:
    """Never lock a live match's room inside this: its settlement takes the locks the other way round."""
    with transaction.atomic():
        Competition.objects.filter(pk=competition_id).update(revision=F("revision") + 1)
        competition = Competition.objects.get(pk=competition_id)
        yield competition
        competition.save()
