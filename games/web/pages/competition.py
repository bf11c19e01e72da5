"""One competition's page. Whoever has its link may look and enter."""

from functools import lru_cache
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from accounts.forms import NewcomerForm
from accounts.links import shareable
from games.competitions import entries, rounds, seating
from games.competitions.standings import Standing, standings
from games.models import Competition, Entrant, Room
from games.table import Refused, Table
from games.web.rule_wording import option_chips

from .room import qr_code
from .room_access import room_view


@never_cache
def competition_page(request: HttpRequest, key: str) -> HttpResponse:
    competition = get_object_or_404(Competition, key=key)
    is_entering = request.POST.get("intent") == "enter"
    form = NewcomerForm(request, request.POST if is_entering else None)
    if request.method == "POST" and (form.is_valid() or not is_entering):
        try:
            if is_entering:
                entries.enter(competition.pk, form.player(), request.GET.get("partner", ""))
            else:
                _act(request, competition)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return _lead_on(request, competition) if "start" in request.POST else redirect(competition)
    my_table = _my_table(request, competition)
    if request.headers.get("HX-Request") and my_table and my_table.number != request.GET.get("table"):
        return HttpResponseClientRedirect(my_table.get_absolute_url())
    link = shareable(request, competition.get_absolute_url())
    context = {"form": form, "link": link, "my_table": my_table, **_state(request, competition, link)}
    if request.headers.get("HX-Request"):
        return render(request, "competitions/state.html", context)
    inviter = competition.entrants.filter(
        partner_key=request.GET.get("partner", "").replace("\0", ""), partner=None
    ).first()
    context.update(qr_code=qr_code(link), inviter=inviter, chips=option_chips(competition.options))
    return render(request, "competitions/competition.html", context)


def _act(request: HttpRequest, competition: Competition) -> None:
    """Each button sends its name with a number."""
    asked = {
        name: int(text) for name, text in request.POST.dict().items() if text.isdecimal() and len(text) < 16
    }
    user_id = request.user.pk or 0
    is_organiser = competition.organiser_id == user_id
    if "pick" in asked:
        seating.pick(competition.pk, user_id, asked["pick"])
    elif "withdraw" in asked and (
        is_organiser or competition.entrants.filter(pk=asked["withdraw"], user=user_id).exists()
    ):
        entries.withdraw(competition.pk, asked["withdraw"])
    elif "start" in asked and is_organiser:
        rounds.start_round(competition.pk, asked["start"])
    elif "end" in asked and is_organiser:
        rounds.call_off_heat(competition, asked["end"])
    else:
        raise PermissionDenied


def _my_table(request: HttpRequest, competition: Competition) -> Room | None:
    live = Room.objects.filter(match__in=entries.live_matches(competition))
    return live.filter(seats__user=request.user.pk or 0, seats__left=False).first()


def _lead_on(request: HttpRequest, competition: Competition) -> HttpResponse:
    return redirect(_my_table(request, competition) or competition)


@room_view
def after_arranged_match(request: HttpRequest, table: Table) -> HttpResponse:
    """A room's number is easier to guess than the competition's link, so only its entrants are led there."""
    competition = Competition.objects.filter(heats__boards__match__room=table.room.pk).first()
    if competition is None:
        raise Http404
    user_id = request.user.pk or 0
    if competition.organiser_id == user_id or competition.entrants.filter(user=user_id).exists():
        return _lead_on(request, competition)
    return redirect("lobby")


@lru_cache(maxsize=64)
def _standings_at(competition: Competition, key: str, revision: int) -> list[Standing]:
    return standings(competition)


def _state(request: HttpRequest, competition: Competition, link: str) -> dict[str, Any]:
    entrants = {entrant.pk: entrant for entrant in competition.entrants.all()}
    me = next(
        (each for each in entrants.values() if request.user.pk and each.user_id == request.user.pk), None
    )
    heats = competition.heats.order_by("-round", "number").prefetch_related("boards__match__room")
    between_rounds = competition.status in (Competition.Status.ENTERING, Competition.Status.RESTING)
    return {
        "competition": competition,
        "me": me,
        "partner": me and entrants.get(me.partner_id or 0),
        "partner_link": me and f"{link}?partner={me.partner_key}",
        "is_organiser": bool(request.user.pk) and competition.organiser_id == request.user.pk,
        "between_rounds": between_rounds,
        "minutes_left": competition.due_at
        and 1 + max(0, (competition.due_at - timezone.now()).total_seconds()) // 60,
        "standings": _standings_at(competition, competition.key, competition.revision),
        "heats": [(heat, [entrants.get(each) for each in heat.lineup]) for heat in heats],
        "picking": _picking(competition) if competition.pick_seats and between_rounds else [],
    }


def _picking(competition: Competition) -> list[list[tuple[int, Entrant | None]]]:
    entrants, size = seating.active_entrants(competition), competition.players
    picked = {entrant.picked: entrant for entrant in entrants}
    tables = range(seating.table_count(competition, entrants))
    return [
        [(place, picked.get(place)) for place in range(table * size, (table + 1) * size)] for table in tables
    ]
