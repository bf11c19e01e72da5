"""A club's times to play."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.phones import logged_in_user
from dtz_site.common.http import HtmxRequest, is_in_wechat, next_page, posted, posted_id, shareable, zone_of
from games.clubs import appointments, news, ringing, rule_sets, tables
from games.clubs.forms import AppointmentForm
from games.clubs.words import rule_set_name, zone_name
from games.refusals import refusal_shown

from .access import Open, Visit, club_view
from .calls import sitting_down


@club_view(Open.TO_MEMBERS)
def propose(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = AppointmentForm(posted(request), list(rule_sets.in_use(visit.club)))
    if form.is_valid():
        chosen = form.cleaned_data
        with refusal_shown(form):
            made = appointments.propose(
                visit.me, form.chosen_rules, chosen["at"], chosen["weekly"], zone_of(request)
            )
            return redirect("club_time", visit.club.key, made.pk)
    return render(request, "clubs/new_time.html", {"club": visit.club, "form": form})


@club_view(Open.TO_MEMBERS)
def page(request: HtmxRequest, visit: Visit, appointment_id: int) -> HttpResponse:
    user_id = logged_in_user(request).pk
    version = news.clubs_versions([user_id])[user_id]
    if request.htmx and all(
        each.appointment.pk != appointment_id for each in appointments.upcoming(visit.club)
    ):
        return HttpResponseClientRefresh()
    meeting = appointments.meeting_of(visit.club, appointment_id)
    context = {
        "version": version,
        "zone": zone_name(zone_of(request)),
        "club": visit.club,
        "me": visit.me,
        "meeting": meeting,
        "rules": rule_set_name(meeting.appointment.rule_set),
        "link": shareable(request, visit.club.get_absolute_url()),
        "may_call_off": appointments.may_call_off(visit.me, meeting.appointment),
    }
    return render(request, "clubs/meeting.html" if request.htmx else "clubs/time.html", context)


@require_POST
@club_view(Open.TO_MEMBERS)
def answer(request: HttpRequest, visit: Visit, appointment_id: int) -> HttpResponse:
    """Each button sends its name with the time that it is about."""
    if "call_off" in request.POST:
        appointments.call_off(visit.me, appointment_id)
        messages.success(
            request, _("It has been called off. Whoever added it to a calendar must delete it there.")
        )
        return redirect(visit.club)
    at = posted_id(request, "coming") or posted_id(request, "not_coming")
    appointments.set_coming(visit.me, appointment_id, at, is_coming="coming" in request.POST)
    return redirect(next_page(request) if "next" in request.POST else visit.club)


@club_view(Open.TO_MEMBERS)
def calendar(request: HttpRequest, visit: Visit, appointment_id: int) -> HttpResponse:
    meeting = appointments.meeting_of(visit.club, appointment_id)
    if is_in_wechat(request):
        return render(request, "clubs/calendar_in_wechat.html", {"club": visit.club})
    link = shareable(request, visit.club.get_absolute_url())
    response = HttpResponse(appointments.calendar_file(meeting, link), "text/calendar; charset=utf-8")
    response["Content-Disposition"] = 'attachment; filename="dtz.ics"'
    return response


@club_view(Open.TO_MEMBERS)
def seat(request: HtmxRequest, visit: Visit, appointment_id: int) -> HttpResponse:
    """The first to sit down calls the others who are due."""
    rule_set = appointments.meeting_of(visit.club, appointment_id).appointment.rule_set
    if rule_set.retired:
        rule_set = rule_sets.in_use(visit.club)[0]
    return sitting_down(request, visit) or redirect(
        tables.play_and_call(logged_in_user(request), rule_set, ringing.still_to_come(visit.club.pk))
    )
