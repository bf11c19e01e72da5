"""Being called, by a waiting table or by a time that one has promised, and answering."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from games.models import Call, Club, Member, Promise
from games.refusals import Stale
from games.table import actions, calls

from .models import changing_club


class Ring(NamedTuple):
    """The one call that a person's pages show."""

    club: Club
    address: str
    """Which seats her."""
    rang_at: datetime
    caller: str = ""
    """Empty for an appointment, as is the rest."""
    people: int = 0
    seats: int = 0
    answer: str = ""

    @property
    def version(self) -> str:
        return f"{self.rang_at.timestamp()}/{self.people}/{self.answer}"


def rings_for(user_ids: Collection[int]) -> dict[int, Ring]:
    """A table's call comes before an appointment's, and the latest before others."""
    promised = _due_promises().filter(user__in=user_ids).select_related("appointment__club")
    called = _due_calls().filter(user__in=user_ids).select_related("room__club", "caller")
    rings = {promise.user_id: _of_promise(promise) for promise in promised}
    rings |= {call.user_id: _of_call(call) for call in called.prefetch_related("room__seats")}
    if not rings:
        return {}
    left_alone = calls.left_alone(list(rings))
    return {user_id: ring for user_id, ring in rings.items() if user_id not in left_alone}


def answer(member: Member, said: Call.Answer) -> None:
    """To all that calls her in this club."""
    assert member.user_id is not None
    for call in _due_calls().filter(user=member.user_id, room__club=member.club_id):
        with suppress(Stale):
            actions.perform(call.room_id, member.user_id, actions.AnswerCall(said))
    with changing_club(member.club_id) as club:
        due = list(_due_promises().filter(user=member.user_id, appointment__club=club))
        promised = Promise.objects.filter(pk__in=[promise.pk for promise in due])
        if said == Call.Answer.LATER:
            promised.update(rings_at=timezone.now() + calls.PUT_OFF_FOR)
        elif said == Call.Answer.NOT_TODAY:
            promised.delete()
        declined_at = timezone.now() if said == Call.Answer.NOT_TODAY else None
        club.members.filter(pk=member.pk).update(declined_at=declined_at)


def still_to_come(club_id: int) -> dict[int, str]:
    """The users whose promised time has come, with their names."""
    user_ids = _due_promises().filter(appointment__club=club_id).values("user")
    return dict(Member.objects.filter(club=club_id, user__in=user_ids).values_list("user", "name"))


def note_come(club_id: int, user_id: int) -> None:
    """Someone who is a little early has come too."""
    now, own = timezone.now(), Promise.objects.filter(user=user_id, appointment__club=club_id)
    own.filter(starts_at__lte=now + calls.PUT_OFF_FOR).update(rings_at=None)


def _due_calls() -> QuerySet[Call]:
    now = timezone.now()
    ringing = Call.objects.filter(
        rings_at__range=(now - calls.RINGS_FOR, now), room__fault="", caller__isnull=False
    )
    return ringing.exclude(answer=Call.Answer.NOT_TODAY).order_by("rings_at", "pk")


def _due_promises() -> QuerySet[Promise]:
    now = timezone.now()
    return Promise.objects.filter(
        rings_at__range=(now - calls.RINGS_FOR, now),
        appointment__club__members__user=F("user"),
        appointment__club__members__status=Member.Status.IN,
    ).order_by("rings_at")


def _of_call(call: Call) -> Ring:
    room, club = call.room, call.room.club
    assert club is not None
    assert call.caller is not None
    address, size = reverse("club_seat", args=[club.key, room.number]), room.rules["players"]
    return Ring(
        club, address, call.rings_at, call.caller.name, min(len(room.holders), size - 1), size, call.answer
    )


def _of_promise(promise: Promise) -> Ring:
    club = promise.appointment.club
    assert promise.rings_at is not None
    return Ring(club, reverse("club_time_seat", args=[club.key, promise.appointment_id]), promise.rings_at)
