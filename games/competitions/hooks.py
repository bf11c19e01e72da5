"""What competitions need to hear of: settled matches, and tables that are set aside."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone

from games.models import Competition, Entrant, Heat, Match, Room
from games.models.match import Absence
from games.table.signals import aside_changed, match_settled


@receiver(match_settled)
def move_on(match: Match, **_: Any) -> None:
    heat = Heat.objects.filter(boards__match=match).first()
    if heat is None:
        return
    Competition.objects.filter(pk=heat.competition_id).update(
        due_at=timezone.now(), revision=F("revision") + 1
    )
    absences = dict(match.results.values_list("index", "absence"))
    for seat, entrant_id in enumerate(heat.lineup):
        if entrant_id and seat in absences:
            Entrant.objects.filter(pk=entrant_id).update(absent=absences[seat] == Absence.NO_SHOW)


@receiver(aside_changed)
def show_its_table_anew(room: Room, **_: Any) -> None:
    Competition.objects.filter(heats__boards__match__room=room.pk).update(revision=F("revision") + 1)
