"""My competitions, a new one, and one's standings as a spreadsheet."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.http import HtmxRequest, posted
from accounts.links import qr_code, shareable
from games import limits
from games.clubs.membership import memberships
from games.competitions.organising import involving
from games.competitions.standings import standings
from games.models import Competition
from games.web.pages.rooms.room_setup import rules_form_context
from games.web.pages.spreadsheets import csv_response

from .access import competition_view
from .competition_form import CompetitionForm
from .competition_lists import lists_of

_LISTED = 50
_ROWS_A_SCREEN = 20


def my_competitions(request: HttpRequest) -> HttpResponse:
    mine = involving(request.user.pk or 0)
    return render(
        request,
        "competitions/list.html",
        {"competitions": Competition.objects.filter(mine).order_by("-id")[:_LISTED]},
    )


def new_competition(request: HttpRequest) -> HttpResponse:
    form = CompetitionForm(request, posted(request), initial={"club": request.GET.get("club")})
    clubs = dict(memberships(request.user.pk).values_list("club", "club__name"))
    form.offer_clubs(clubs)
    if form.is_valid():
        organiser = form.player()
        if limits.NEW_ROOMS.allows(organiser.pk):
            return redirect(form.save(organiser))
        form.add_error(None, _("Too many tries. Wait a few minutes."))
    return render(request, "competitions/new.html", {"has_clubs": bool(clubs), **rules_form_context(form)})


@competition_view
def standings_csv(request: HttpRequest, competition: Competition) -> HttpResponse:
    rows = [
        [
            row.place,
            " / ".join(map(str, row.entrants)),
            row.outcome.played,
            *row.figures,
            _("Withdrawn") if row.withdrawn else "",
            row.outcome.no_shows,
            row.outcome.by_bot,
        ]
        for row in standings(competition)
    ]
    heading = [_("Place"), _("Entrant"), _("Matches"), _("Points"), _("Margin"), _("Total"), _("Status")]
    return csv_response("dtz-standings.csv", [[*heading, _("No-shows"), _("Mostly played by a bot")], *rows])


@competition_view
def big_screen(request: HtmxRequest, competition: Competition) -> HttpResponse:
    """For a hall's projector, where nobody scrolls: it turns its own pages."""
    rows = lists_of(competition).standings
    page = Paginator(rows, _ROWS_A_SCREEN).get_page(request.GET.get("page"))
    half = _ROWS_A_SCREEN // 2
    context = {
        "competition": competition,
        "page": page,
        "columns": list(filter(None, [page[:half], page[half:]])),
        "next_page": page.next_page_number() if page.has_next() else 1,
        "qr_code": qr_code(shareable(request, competition.get_absolute_url())),
    }
    return render(request, f"competitions/{'screen_state' if request.htmx else 'screen'}.html", context)
