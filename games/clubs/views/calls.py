"""Hearing of a call, answering it, the link that seats a member, and calling one by name."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.phones import logged_in_user
from dtz_site.common import lanes
from dtz_site.common.http import HtmxRequest
from games.clubs import news, presence, ringing, tables
from games.live.screen.short_names import shortened
from games.models import Call, Member, Preferences, RuleSet
from games.refusals import Code, Refused, refusal_shown
from games.rooms.access import room_view
from games.table import Table
from games.words import shortfall

from . import claiming, joining
from .access import Open, Visit, club_view

# At a table, a call has two short lines.
_NAME_EMS = 6


@lanes.served_by(lanes.PAGES, lanes.MOST_AHEAD_OF_A_POLL)
@never_cache
@require_GET
def poll_news(request: HttpRequest) -> HttpResponse:
    """For a page whose socket is not delivering."""
    if request.user.pk is None:
        return JsonResponse({"calls": "", "clubs": "", "gone": True})
    page = request.user.pk, news.page_named(request.GET.get("page"))
    presence.note_pages([page])
    return JsonResponse(news.versions_for([page])[0])


@never_cache
def my_call(request: HttpRequest) -> HttpResponse:
    """What a page shows of it. A post answers it, or silences all."""
    user_id, said = request.user.pk, request.POST.get("said", "")
    is_silence = said == "silence"
    if user_id and (is_silence or said in Call.Answer.values):
        for member in Member.objects.of(user_id).current().filter(club__key=request.POST.get("club", "")):
            with refusal_shown(request):
                ringing.answer(member, Call.Answer.NOT_TODAY if is_silence else Call.Answer(said))
        if is_silence:
            Preferences.objects.update_or_create(user_id=user_id, defaults={"mute_calls": True})
    ring = ringing.rings_for([user_id]).get(user_id) if user_id else None
    context = ring and {
        "ring": ring,
        "name": shortened((ring.caller or ring.club.name,), _NAME_EMS)[0],
        "shortfall": ring.caller and shortfall(ring.people, ring.seats),
        "answers": [each for each in Call.Answer if ring.caller or each != Call.Answer.COMING],
        "sounds": Preferences.of(user_id).sound,
    }
    return render(request, "clubs/call.html", context or {})


@require_POST
@club_view(Open.TO_MEMBERS)
def hear_calls(request: HttpRequest, visit: Visit) -> HttpResponse:
    Preferences.objects.filter(user=visit.me.user_id).update(mute_calls=False)
    Member.objects.filter(pk=visit.me.pk).update(declined_at=None)
    messages.success(request, _("You will hear calls again."))
    return redirect(visit.club)


@club_view(Open.TO_ANYONE)
def seat(request: HtmxRequest, visit: Visit, number: str) -> HttpResponse:
    """Fetching it seats nobody. Its page posts by itself, so that opening it takes no further tap."""
    if not visit.is_in:
        return claiming.pending_page(request, visit) or joining.invitation(request, visit)
    room = next((room for room in tables.open_tables(visit.club.pk) if room.number == number), None)
    if room is None:
        raise Refused(Code.TABLE_GONE)
    return sitting_down(request, visit) or redirect(tables.join(logged_in_user(request), room))


def sitting_down(request: HtmxRequest, visit: Visit) -> HttpResponse | None:
    """The page that a link to a seat opens. None once that has posted."""
    if request.htmx:
        return HttpResponseClientRefresh()
    return (
        None if request.method == "POST" else render(request, "clubs/sitting_down.html", {"club": visit.club})
    )


@require_POST
@room_view
def second_table(request: HttpRequest, table: Table) -> HttpResponse:
    """Someone in line opens it, and the rest of the line is called there."""
    if table.room.rule_set_id and request.user.pk and table.visitor(request.user.pk):
        rule_set = RuleSet.objects.get(pk=table.room.rule_set_id)
        line = {visitor.user_id: visitor.name for visitor in table.line}
        with refusal_shown(request):
            return redirect(tables.play_and_call(logged_in_user(request), rule_set, line))
    return redirect(table.room)


@room_view
def whom_to_call(request: HttpRequest, table: Table) -> HttpResponse:
    club_id = table.room.club_id
    if club_id is None or table.seat_of(request.user.pk) is None:
        raise PermissionDenied
    doings = dict(presence.here_in([club_id])[club_id])
    others = (
        Member.objects.active()
        .filter(club=club_id)
        .exclude(user__in=[each.user_id for each in table.holders])
    )
    silenced = set(
        Preferences.objects.filter(user__in=others.values("user"), mute_calls=True).values_list(
            "user", flat=True
        )
    )
    members = [
        (member, doings.get(member), member.user_id in silenced)
        for member in sorted(others.select_related("user"), key=lambda member: member not in doings)
    ]
    return render(request, "clubs/whom_to_call.html", {"members": members})
