"""My competitions, a new one, and one's standings as a spreadsheet."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.views import posted
from games import limits
from games.competitions.standings import standings
from games.models import Competition, Entrant
from games.web.pages.rooms.room_setup import rules_form_context
from games.web.pages.spreadsheets import csv_response

from .competition_form import CompetitionForm

_LISTED = 50


def my_competitions(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk or 0
    mine = Q(organiser=user_id) | Q(pk__in=Entrant.objects.filter(user=user_id).values("competition"))
    return render(
        request,
        "competitions/list.html",
        {"competitions": Competition.objects.filter(mine).order_by("-id")[:_LISTED]},
    )


def new_competition(request: HttpRequest) -> HttpResponse:
    form = CompetitionForm(request, posted(request))
    if form.is_valid():
        organiser = form.player()
        if limits.NEW_ROOMS.allows(organiser.pk):
            return redirect(form.save(organiser))
        form.add_error(None, _("Too many tries. Wait a few minutes."))
    return render(request, "competitions/new.html", rules_form_context(form))


def standings_csv(request: HttpRequest, key: str) -> HttpResponse:
    rows = [
        [
            row.place,
            " / ".join(map(str, row.entrants)),
            row.played,
            *row.figures,
            _("Withdrawn") if row.entrants[0].withdrawn else "",
        ]
        for row in standings(get_object_or_404(Competition, key=key))
    ]
    heading = [_("Place"), _("Entrant"), _("Matches"), _("Points"), _("Margin"), _("Total"), _("Status")]
    return csv_response("dtz-standings.csv", [heading, *rows])
