"""The champions on a club's page, and a member's year, as a page and as a picture."""

from datetime import date, timedelta
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.clubs import seasons, standings, words
from games.clubs.forms import FiguresQuery
from games.clubs.periods import Period
from games.history.pictures import PictureRow
from games.models import Club, Member

from .access import Open, Visit, club_view, member_or_404
from .figures import club_picture, deal_address, period_context, query_of, tonight_at

_LATEST = timedelta(days=90)


class Highlight(NamedTuple):
    name: str
    headline: str
    detail: str
    address: str
    """Of the matches behind it."""


def champions_context(request: HttpRequest, club: Club) -> dict[str, Any]:
    """Every year's, and the latest months'. The others are read only when they are asked for."""
    tonight, shows_all = tonight_at(club), "champions" in request.GET
    since = date.min if shows_all else (tonight - _LATEST).replace(day=1)
    return {
        "has_earlier_champions": not shows_all and standings.last_evening(club, before=since),
        "champions": [
            {
                "is_year": period.span == "year",
                "period": words.dates_of(period),
                "query": query_of(period),
                "names": [each.member.name for each in level],
                "net": words.net_words(level[0].net),
            }
            for period, level in seasons.champions(club, tonight, since).items()
        ],
    }


@club_view(Open.TO_MEMBERS)
def year_page(request: HttpRequest, visit: Visit, member_id: int) -> HttpResponse:
    member, year = member_or_404(visit, member_id), _year_asked(request, visit.club)
    context = {"club": visit.club, "member": member, "highlights": _highlights(member, year)}
    return render(request, "clubs/year.html", context | period_context(visit.club, year))


@club_view(Open.TO_MEMBERS)
def year_picture(request: HttpRequest, visit: Visit, member_id: int) -> HttpResponse:
    club, member, year = visit.club, member_or_404(visit, member_id), _year_asked(request, visit.club)
    rows = [
        PictureRow("", [each.headline], each.detail, "", is_first=not number)
        for number, each in enumerate(_highlights(member, year))
    ]
    line = [club.name, words.dates_of(year), *[_("so far")] * year.holds(tonight_at(club))]
    back = f"{reverse('club_year', args=[club.key, member.pk])}?{query_of(year)}"
    return club_picture(request, club, _("%s's year") % member.name, " · ".join(line), rows, back)


def _year_asked(request: HttpRequest, club: Club) -> Period:
    return Period.of("year", FiguresQuery(request.GET).cleaned_data.get("on") or tonight_at(club))


def _highlights(member: Member, period: Period) -> list[Highlight]:
    if (year := seasons.year_of(member, period)) is None:
        return []
    own = f"{reverse('club_matches', args=[member.club.key])}?{query_of(period)}&member={member.pk}"
    standing = year.row.standing
    ranking = _("No. %(place)d, net score %(net)s") % {
        "place": year.row.place,
        "net": words.net_words(standing.net),
    }
    found = [
        Highlight("place", ranking, words.record_words(standing), own),
        Highlight("evenings", _("Evenings played: %d") % year.evenings, "", own),
    ]
    if partner := year.best_partner:
        detail = _("Won %(wins)d of %(matches)d together") % vars(partner)
        headline = _("Best partner: %s") % partner.other.name
        found.append(Highlight("partner", headline, detail, f"{own}&partner={partner.other_id}"))
    if rival := year.old_rival:
        detail = _("Played %(matches)d: won %(wins)d, lost %(losses)d") % vars(rival)
        headline = _("Old rival: %s") % rival.other.name
        found.append(Highlight("rival", headline, detail, f"{own}&opponent={rival.other_id}"))
    if xi := standing.biggest_xi:
        evening = words.dates_of(Period.of("evening", xi.evening))
        found.append(Highlight("xi", _("Biggest Xi: %s") % words.xi_words(xi), evening, deal_address(xi)))
    if comeback := year.comeback:
        headline = _("Greatest comeback: won from %d behind") % comeback.comeback
        evening = words.dates_of(Period.of("evening", comeback.evening))
        found.append(Highlight("comeback", headline, evening, comeback.match.get_absolute_url()))
    return found
