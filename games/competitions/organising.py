"""What an organiser decides about the competition as a whole, and what happens when someone has to go."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.belongings import Merge
from games.models import Competition, Entrant
from games.refusals import Code, Refused

from . import entries
from .models import changing_competition

Status = Competition.Status

_OPEN = (Status.ENTERING, Status.PLAYING, Status.RESTING)
_LISTED = 10


def involving(user_id: int) -> Q:
    """The competitions that someone runs, or has entered."""
    entered = Entrant.objects.filter(user=user_id).values("competition")
    return Q(organiser=user_id) | Q(deputy=user_id) | Q(pk__in=entered)


def listed() -> QuerySet[Competition]:
    return Competition.objects.filter(listed=True, status__in=_OPEN).defer("deals").order_by("-id")[:_LISTED]


def of_club(club_id: int) -> QuerySet[Competition]:
    kept = Competition.objects.filter(club=club_id).exclude(status=Status.CANCELLED)
    return kept.defer("deals").order_by("-id")[:_LISTED]


def rearrange(competition_id: int, starts_at: datetime | None, is_listed: bool) -> None:
    with changing_competition(competition_id) as competition:
        competition.listed = is_listed and competition.club_id is None
        if competition.status == Status.ENTERING:
            competition.starts_at = competition.due_at = starts_at
            competition.is_put_off = False


def change_format(competition_id: int, columns: Mapping[str, Any]) -> None:
    """Entries stay. Picked seats go, and so do fixed pairs if there are no longer partners."""
    with changing_competition(competition_id) as competition:
        if competition.status != Status.ENTERING:
            raise Refused(Code.RULES_FIXED)
        before = competition.players, competition.pick_seats
        for name, value in columns.items():
            setattr(competition, name, value)
        if before != (competition.players, competition.pick_seats):
            competition.entrants.update(picked=None)
        if competition.players != 4:
            competition.entrants.update(partner=None)


def name_deputy(competition_id: int, user_id: int | None) -> None:
    with changing_competition(competition_id) as competition:
        competition.deputy_id = user_id


def cancel(competition_id: int) -> None:
    with changing_competition(competition_id) as competition:
        _cancel(competition)


def take_out(user_id: int, club_id: int | None = None) -> None:
    """For someone who is deleted or banned, or out of that club. They withdraw, and a deputy takes over."""
    entered = Entrant.objects.filter(Q(withdrawn=False) | Q(asking=True), user=user_id)
    theirs = Q(organiser=user_id) | Q(deputy=user_id) | Q(pk__in=entered.values("competition"))
    found = Competition.objects.filter(theirs, Q(club=club_id) if club_id else Q(), status__in=_OPEN)
    for competition_id in list(found.order_by("pk").values_list("pk", flat=True)):
        if entrant := entered.filter(competition=competition_id).first():
            entries.withdraw(competition_id, entrant.pk)
        with changing_competition(competition_id) as competition:
            if competition.organiser_id == user_id:
                competition.organiser_id, competition.deputy_id = competition.deputy_id, None
            elif competition.deputy_id == user_id:
                competition.deputy_id = None
            # Later rounds start by themselves, but nobody could start the first.
            if competition.status == Status.ENTERING and not (competition.organiser_id or competition.due_at):
                _cancel(competition)


def _cancel(competition: Competition) -> None:
    """A round in play counts for nothing. `rounds.advance` clears its tables away."""
    if not competition.is_over:
        competition.round -= competition.status == Status.PLAYING
        competition.status, competition.deals, competition.due_at = Status.CANCELLED, [], timezone.now()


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
