"""What competitions need to hear of: settled matches, and accounts that merge, export or go."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver
from django.utils import timezone

from accounts import hooks
from accounts.models import User
from games.models import Competition, Entrant, Heat, Match, Room
from games.models.match import Absence
from games.table.signals import aside_changed, match_settled

from . import organising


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


@receiver(pre_delete, sender=User)
def take_out_the_deleted(instance: User, **_: Any) -> None:
    organising.take_out(instance.pk)
    _outdate_pages(instance)


@receiver(post_save, sender=User)
def take_out_the_banned(instance: User, **_: Any) -> None:
    if not instance.is_active:
        transaction.on_commit(partial(organising.take_out, instance.pk))


def _outdate_pages(instance: User) -> None:
    """A competition's page is drawn once for each revision, and shows who has entered."""
    entered = Entrant.objects.filter(user=instance).values("competition")
    Competition.objects.filter(pk__in=entered).update(revision=F("revision") + 1)


@receiver(hooks.guest_merging)
def merge_guest(guest: User, user: User, **_: Any) -> bool:
    _outdate_pages(guest)
    Competition.objects.filter(deputy=guest).update(deputy=user)
    Competition.objects.filter(organiser=guest).update(organiser=user)
    entered = list(Entrant.objects.filter(user=user).values_list("competition", flat=True))
    Entrant.objects.filter(user=guest).exclude(competition__in=entered).update(user=user)
    return Entrant.objects.filter(user=guest).exists()


@receiver(hooks.account_exporting)
def export(user: User, **_: Any) -> dict[str, Any]:
    return {
        "competitions": list(
            Entrant.objects.filter(user=user).values("competition__name", "name", "withdrawn")
        )
    }


@receiver(hooks.guests_in_use)
def guests_in_use(guests: QuerySet[User], **_: Any) -> Any:
    entered = Entrant.objects.filter(user__in=guests).order_by().values("user")
    running = (
        Competition.objects.filter(**{f"{role}__in": guests}).values(role) for role in ("organiser", "deputy")
    )
    return entered.union(*running)
