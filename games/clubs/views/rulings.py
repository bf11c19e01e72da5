"""What a match's page says of its club's standings, and the page on which a steward corrects that."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from games.clubs import counting, rulings, standings
from games.clubs.forms import GivingForm, RulingForm
from games.clubs.words import net_words
from games.models import ClubResult, Match, Member
from games.refusals import refusal_shown

from .access import Open, Visit, club_view


def verdict_context(match: Match, user_id: int | None) -> dict[str, Any]:
    """Empty unless a club has filed the match. A player who has left is not given the club's link."""
    seats = list(match.club_results.ended().select_related("club").order_by("index"))
    if not seats:
        return {}
    club, results = seats[0].club, list(match.results.all())
    members = standings.told_apart(club)
    return {
        "filed": match,
        "club": club,
        "me": club.members.of(user_id).current().first(),
        "uncounted": seats[0].get_uncounted_display(),
        "is_void": seats[0].uncounted == ClubResult.Uncounted.VOID,
        "credits": [
            {
                "name": members[seat.member_id].name,
                "net": net_words(counting.net_sixths(results[seat.index], results) / 6),
                "may_gain": counting.may_gain(results[seat.index]),
            }
            for seat in seats
            if seat.member_id
        ],
        "rulings": list(match.rulings.all()),
    }


@club_view(Open.TO_STEWARDS)
def ruling_page(request: HttpRequest, visit: Visit, match_key: str) -> HttpResponse:
    match = get_object_or_404(Match, key=match_key, room__club=visit.club)
    if not (verdict := verdict_context(match, request.user.pk)):
        raise Http404
    intent, initial = request.POST.get("intent"), {"seen": len(verdict["rulings"])}
    voiding = RulingForm(request.POST if intent in ("void", "restore") else None, initial=initial)
    giving = GivingForm(request.POST if intent == "give" else None, initial=initial, auto_id="give_%s")
    giving.offer(*_choices(visit, match))
    if (form := giving if giving.is_bound else voiding).is_valid():
        chosen = form.cleaned_data
        case = rulings.Case(visit.me, match, chosen["reason"], chosen["seen"])
        with refusal_shown(form):
            if form is giving:
                rulings.give(case, chosen["seat"], chosen["member"] or None)
            else:
                rulings.set_void(case, intent == "void")
            messages.success(request, _("The standings have been corrected."))
            return redirect(match)
    return render(request, "clubs/ruling.html", {"voiding": voiding, "giving": giving, **verdict, **initial})


def _choices(visit: Visit, match: Match) -> tuple[dict[int, str], list[Member]]:
    people = match.results.filter(kind="person")
    sat = {result.user_id for result in people}
    members = standings.told_apart(visit.club).values()
    return {each.index: each.name for each in people}, [
        each for each in members if each.is_in or (each.user_id in sat and each.status != each.Status.ASKING)
    ]
