"""A club's standings, and the matches that each figure leads to."""

from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from dtz_site.common import fragments
from dtz_site.common.fragments import page_language
from dtz_site.common.http import shareable
from games.clubs import standings
from games.clubs.forms import FiguresQuery
from games.clubs.standings import Period
from games.clubs.words import SPAN_NAMES, dates_of, period_name
from games.history.pictures import PictureRow, picture_page
from games.models import Club
from games.table.verdicts import notes_on
from games.words import rule_chips

from .access import Open, Visit, club_view

_PICTURED = 30


def tonight_at(club: Club) -> date:
    return club.evening_of(timezone.now())


def standings_context(request: HttpRequest, visit: Visit) -> dict[str, Any]:
    """Until tonight's first match has ended, the page opens with the last evening."""
    club, tonight = visit.club, tonight_at(visit.club)
    period = FiguresQuery(request.GET).period_around(tonight, otherwise="evening")
    rows = _rows(page_language(), club, club.key, club.revision, period)
    earlier = standings.last_evening(club, before=period.first) if period.span == "evening" else None
    if earlier and not rows and "period" not in request.GET:
        period, earlier = Period.of("evening", earlier), standings.last_evening(club, before=earlier)
        rows = _rows(page_language(), club, club.key, club.revision, period)
    return {"standings": rows, "earlier_evening": earlier, **period_context(period, tonight)}


@fragments.cached(64)
def _rows(club: Club, key: str, revision: int, period: Period) -> list[tuple[int, SafeString]]:
    """Each member's id and row, drawn once for all who are looking at this revision."""
    context = {"club_address": club.get_absolute_url(), "period_query": _query(period)}
    return [
        (row.standing.member_id, fragments.render("clubs/row.html", row=row, **context))
        for row in standings.standings(club, period)
    ]


def _query(period: Period) -> str:
    """With its date, so that a link on a page left open overnight leads to the matches of its figure."""
    return urlencode({"period": period.span} | ({} if period.span == "all" else {"on": str(period.first)}))


def period_context(period: Period, tonight: date) -> dict[str, Any]:
    is_current = period.holds(tonight)
    return {
        "tabs": [(span, name, is_current and span == period.span) for span, name in SPAN_NAMES.items()],
        "period_name": period_name(period, tonight),
        "period_is_past": not is_current,
        "period_query": _query(period),
    }


@club_view(Open.TO_MEMBERS)
def matches(request: HttpRequest, visit: Visit) -> HttpResponse:
    club, query, tonight = visit.club, FiguresQuery(request.GET), tonight_at(visit.club)
    period, among = query.period_around(tonight, otherwise="all"), query.among()
    page = query.cleaned_data.get("page") or 1
    found, has_older = standings.matches(club, period, among, page)
    named = club.members.in_bulk(list(filter(None, [among.member, among.partner, among.opponent])))
    context = {
        "club": club,
        "matches": [(match, rule_chips(match.rules)[:3], notes_on(match.results.all())) for match in found],
        "won": among.won,
        **{role: named.get(getattr(among, role)) for role in ("member", "partner", "opponent")},
        "newer": page - 1,
        "older": has_older and page + 1,
        **period_context(period, tonight),
    }
    return render(request, "clubs/matches.html", context)


@club_view(Open.TO_MEMBERS)
def picture(request: HttpRequest, visit: Visit) -> HttpResponse:
    club = visit.club
    period = FiguresQuery(request.GET).period_around(tonight_at(club), otherwise="evening")
    rows = [
        PictureRow(
            place,
            standing.member.name,
            _("Played %(matches)d, won %(wins)d") % {"matches": standing.matches, "wins": standing.wins},
            standing.total,
            is_first=place == 1,
        )
        for place, standing, _partner in standings.standings(club, period)[:_PICTURED]
    ]
    return picture_page(
        request,
        title=club.name,
        line=dates_of(period),
        rows=rows,
        link=shareable(request, club.get_absolute_url()),
        invitation=_("Scan to open the club"),
        warning=_("Its code is the club's link, so send it only to people who may join."),
        back=f"{club.get_absolute_url()}?{_query(period)}#standings",
    )
