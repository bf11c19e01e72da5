"""What competitions need to hear of: settled matches, and accounts that merge, export or go."""

from typing import Any

from django.db.models import F, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from accounts import hooks
from accounts.models import User
from games.models import Competition, Entrant, Match, Room
from games.table.signals import aside_changed, match_settled


@receiver(match_settled)
def move_on(match: Match, **_: Any) -> None:
    Competition.objects.filter(heats__boards__match=match).update(
        due_at=timezone.now(), revision=F("revision") + 1
    )


@receiver(aside_changed)
def show_its_table_anew(room: Room, **_: Any) -> None:
    Competition.objects.filter(heats__boards__match__room=room.pk).update(revision=F("revision") + 1)


@receiver(pre_delete, sender=User)
def outdate_pages(instance: User, **_: Any) -> None:
    """A competition's page is drawn once for each revision, and shows who has entered."""
    entered = Entrant.objects.filter(user=instance).values("competition")
    Competition.objects.filter(pk__in=entered).update(revision=F("revision") + 1)


@receiver(hooks.guest_merging)
def merge_guest(guest: User, user: User, **_: Any) -> bool:
    outdate_pages(guest)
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
    return entered.union(Competition.objects.filter(organiser__in=guests).values("organiser"))
