"""A club's standings, and the matches that each figure leads to."""

from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from dtz_site.common import fragments
from dtz_site.common.fragments import page_language
from dtz_site.common.http import shareable
from games import engine
from games.clubs import standings, words
from games.clubs.forms import FiguresQuery
from games.clubs.periods import Period
from games.history.pictures import PictureRow, picture_page
from games.models import Club, ClubResult, Match, Member, Result
from games.table.verdicts import notes_on
from games.words import rule_chips

from .access import Open, Visit, club_view

_PICTURED = 30


class Listed(NamedTuple):
    match: Match
    chips: list[str]
    sides: list[tuple[list[str], Result]]
    """Each with the names that are credited, and one of its results."""
    notes: str
    uncounted: str


def tonight_at(club: Club) -> date:
    return club.evening_of(timezone.now())


def standings_context(request: HttpRequest, visit: Visit) -> dict[str, Any]:
    """Until tonight's first match has ended, the page opens with the last evening."""
    club, tonight = visit.club, tonight_at(visit.club)
    period = FiguresQuery(request.GET).period_around(tonight, otherwise="evening")
    if "period" not in request.GET and "on" not in request.GET:
        period = Period.of("evening", standings.last_evening(club) or tonight)
    rows = _rows(page_language(), club, club.key, club.revision, period)
    has_matches = bool(rows) or club.results.ended().filter(evening__range=period.evenings).exists()
    return {"standings": rows, "has_matches": has_matches, **period_context(club, period)}


@fragments.cached(64)
def _rows(club: Club, key: str, revision: int, period: Period) -> list[tuple[int, SafeString]]:
    """Each member's id and row, drawn once for all who are looking. A match changes only a few of them."""
    language, address, query = page_language(), club.get_absolute_url(), query_of(period)

    def draw(row: standings.Row) -> SafeString:
        standing, partner, xi = row.standing, row.best_partner, row.standing.biggest_xi
        return fragments.template(
            language,
            "clubs/row.html",
            place=row.place,
            name=standing.member.name,
            page=f"{address}members/{standing.member_id}/?{query}",
            matches=f"{address}matches/?{query}&member={standing.member_id}",
            figures=(standing.matches, standing.wins, words.win_rate_words(standing)),
            net=words.net_words(standing.net),
            partner=partner and (partner.pk, partner.name),
            xi=xi and (deal_address(xi), words.xi_words(xi)),
            xi_card=xi and not xi.match.offline and str(engine.Card(xi.xi or 0)),
        )

    return [(row.standing.member_id, draw(row)) for row in standings.standings(club, period)]


def deal_address(seat: ClubResult) -> str:
    """Of the deal that had its 喜."""
    within = "#deal-" if seat.match.offline else "replay/?deal="
    return f"{seat.match.get_absolute_url()}{within}{seat.xi_deal}"


def query_of(period: Period) -> str:
    """With its date, so that a link on a page left open overnight leads to the matches of its figure."""
    return urlencode({"period": period.span} | ({} if period.span == "all" else {"on": str(period.first)}))


def period_context(club: Club, period: Period) -> dict[str, Any]:
    (earlier, later), is_current = standings.around(club, period), period.holds(tonight_at(club))
    return {
        "tabs": [(span, name, is_current and span == period.span) for span, name in words.SPAN_NAMES.items()],
        "period": period,
        "period_name": words.dates_of(period),
        "period_query": query_of(period),
        "earlier_query": earlier and query_of(earlier),
        "later_query": later and query_of(later),
    }


@club_view(Open.TO_MEMBERS)
def matches(request: HttpRequest, visit: Visit) -> HttpResponse:
    club, query = visit.club, FiguresQuery(request.GET)
    period, among = query.period_around(tonight_at(club), otherwise="all"), query.among()
    page, members = query.cleaned_data.get("page") or 1, standings.told_apart(club)
    found, has_older = standings.matches(club, period, among, page)
    context = {
        "club": club,
        "matches": [_listed(match, members) for match in found],
        "won": among.won,
        **{role: members.get(getattr(among, role)) for role in ("member", "partner", "opponent")},
        "newer": page - 1,
        "older": has_older and page + 1,
        "period_name": words.dates_of(period),
    }
    return render(request, "clubs/matches.html", context)


def _listed(match: Match, members: dict[int, Member]) -> Listed:
    seats, results = match.club_results.all(), match.results.all()
    credited = {seat.index: members[seat.member_id].name for seat in seats if seat.member_id}
    ranked = sorted(results, key=lambda result: (result.place, result.side))
    sides = [list(side) for _side, side in groupby(ranked, lambda result: result.side)]
    return Listed(
        match,
        rule_chips(match.rules)[:3],
        [([credited.get(each.index) or str(each) for each in side], side[0]) for side in sides],
        notes_on(results),
        seats[0].get_uncounted_display(),
    )


@club_view(Open.TO_MEMBERS)
def picture(request: HttpRequest, visit: Visit) -> HttpResponse:
    club = visit.club
    period = FiguresQuery(request.GET).period_around(tonight_at(club), otherwise="evening")
    rows = [
        PictureRow(place, [each.member.name], words.record_words(each), words.net_words(each.net), place == 1)
        for place, each, _partner in standings.standings(club, period)[:_PICTURED]
    ]
    line = f"{words.dates_of(period)} · {_('Net score')}"
    return club_picture(
        request, club, club.name, line, rows, f"{club.get_absolute_url()}?{query_of(period)}#standings"
    )


def club_picture(
    request: HttpRequest, club: Club, title: str, line: str, rows: list[PictureRow], back: str
) -> HttpResponse:
    return picture_page(
        request,
        title=title,
        line=line,
        rows=rows,
        link=shareable(request, club.get_absolute_url()),
        invitation=_("Scan to open the club"),
        warning=_("Its code is the club's link, so send it only to people who may join."),
        back=back,
    )
