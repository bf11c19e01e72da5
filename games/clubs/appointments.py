"""Times to play (约局): proposing one, promising to come, and a file for the phone's calendar."""

from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import icalendar
from django.utils import timezone
from django.utils.translation import gettext as _

from dtz_site.common import limits
from games.models import Appointment, Club, Member, Promise, RuleSet
from games.refusals import Code, Refused

from .models import changing_club

LASTS = timedelta(hours=2)
_ALARM_BEFORE = timedelta(minutes=10)


class Meeting(NamedTuple):
    """The next time of an appointment, or the one that is under way."""

    appointment: Appointment
    starts_at: datetime
    coming: list[Member]

    @property
    def has_begun(self) -> bool:
        return self.starts_at <= timezone.now()


def upcoming(club: Club) -> list[Meeting]:
    since = timezone.now() - LASTS
    times = {each: at for each in club.appointments.all() if (at := each.first_after(since))}
    if not times:
        return []
    promises = list(Promise.objects.filter(appointment__in=times, starts_at__gt=since))
    members = {
        each.user_id: each for each in club.members.current().filter(user__in=[p.user_id for p in promises])
    }
    meetings = [
        Meeting(
            each,
            at,
            [
                members[promise.user_id]
                for promise in promises
                if (promise.appointment_id, promise.starts_at) == (each.pk, at) and promise.user_id in members
            ],
        )
        for each, at in times.items()
    ]
    return sorted(meetings, key=lambda meeting: meeting.starts_at)


def meeting_of(club: Club, appointment_id: int) -> Meeting:
    for meeting in upcoming(club):
        if meeting.appointment.pk == appointment_id:
            return meeting
    raise Refused(Code.APPOINTMENT_GONE)


def propose(member: Member, rule_set: RuleSet, at: datetime, weekly: bool, time_zone: str) -> Appointment:
    """Whoever proposes a time is coming. The same time again is the same appointment."""
    with changing_club(member.club_id) as club:
        meetings = upcoming(club)
        alike = (each.appointment for each in meetings if each.starts_at == at)
        appointment = next(
            (each for each in alike if (each.rule_set_id, each.weekly) == (rule_set.pk, weekly)), None
        )
        if appointment is None and len(meetings) >= limits.APPOINTMENTS_A_CLUB:
            raise Refused(Code.TOO_MANY_APPOINTMENTS, most=limits.APPOINTMENTS_A_CLUB)
        appointment = appointment or club.appointments.create(
            rule_set=rule_set, proposer_id=member.user_id, first_at=at, weekly=weekly, time_zone=time_zone
        )
        _promise(member, appointment, at)
    return appointment


def set_coming(member: Member, appointment_id: int, at: int, is_coming: bool) -> None:
    """`at` is the time that the page showed, so that an old page promises no later week."""
    with changing_club(member.club_id) as club:
        appointment, starts_at, _coming = meeting_of(club, appointment_id)
        if at != int(starts_at.timestamp()):
            raise Refused(Code.APPOINTMENT_GONE)
        if is_coming:
            _promise(member, appointment, starts_at)
        else:
            appointment.promises.filter(user=member.user_id, starts_at=starts_at).delete()


def may_call_off(member: Member, appointment: Appointment) -> bool:
    return member.is_steward or member.user_id == appointment.proposer_id


def call_off(member: Member, appointment_id: int) -> None:
    with changing_club(member.club_id) as club:
        appointment = meeting_of(club, appointment_id).appointment
        if not may_call_off(member, appointment):
            raise Refused(Code.NOT_PROPOSER)
        appointment.delete()


def delete_past() -> None:
    past = timezone.now() - timedelta(days=1)
    Appointment.objects.filter(weekly=False, first_at__lt=past).delete()
    Promise.objects.filter(starts_at__lt=past).delete()


def calendar_file(meeting: Meeting, link: str) -> bytes:
    """Added twice, it is one event: its id stays the same."""
    appointment, title = meeting.appointment, _("打筒子 with %s") % meeting.appointment.club.name
    start = meeting.starts_at.astimezone(ZoneInfo(appointment.time_zone))
    event, alarm, calendar = icalendar.Event(), icalendar.Alarm(), icalendar.Calendar()
    uid = f"{appointment.pk}-{int(appointment.first_at.timestamp())}@{urlsplit(link).hostname}"
    _fill(event, uid=uid, dtstamp=timezone.now(), dtstart=start, dtend=start + LASTS, summary=title)
    _fill(event, description=link, url=link, **({"rrule": {"freq": "weekly"}} if appointment.weekly else {}))
    _fill(alarm, action="DISPLAY", description=title, trigger=-_ALARM_BEFORE)
    _fill(calendar, prodid="-//dtz//dtz//EN", version="2.0")
    event.add_component(alarm)
    calendar.add_component(event)
    calendar.add_missing_timezones(first_date=(start - timedelta(days=366)).date())
    return bytes(calendar.to_ical())


def _fill(component: icalendar.Component, **properties: object) -> None:
    for name, value in properties.items():
        component.add(name, value)


def _promise(member: Member, appointment: Appointment, at: datetime) -> None:
    appointment.promises.get_or_create(user=member.user, starts_at=at, defaults={"rings_at": at})
