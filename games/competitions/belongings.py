"""What becomes of a person's entries and offices when two turn out to be one."""

from django.db.models import F
from django.utils.translation import gettext as _

from accounts.belongings import Merge
from games.models import Competition, Entrant

from .organising import involving


def lock(user_ids: list[int]) -> None:
    """It also outdates their pages, which are drawn once for each revision."""
    theirs = {
        pk
        for each in user_ids
        for pk in Competition.objects.filter(involving(each)).values_list("pk", flat=True)
    }
    for competition_id in sorted(theirs):
        Competition.objects.filter(pk=competition_id).update(revision=F("revision") + 1)


def obstacle(merge: Merge) -> str:
    both = Competition.objects.filter(entrants__user=merge.guest).filter(entrants__user=merge.into).first()
    return _("Both have entered %s.") % both.name if both else ""


def move_entries(merge: Merge) -> None:
    Entrant.objects.filter(user=merge.guest).update(user=merge.into)


def move_offices(merge: Merge) -> None:
    guest, into = merge.guest, merge.into
    Competition.objects.filter(deputy=guest).update(deputy=into)
    Competition.objects.filter(organiser=guest).update(organiser=into)
    Competition.objects.filter(organiser=into, deputy=into).update(deputy=None)
