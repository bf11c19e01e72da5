"""A club's own page, which members keep open."""

from operator import attrgetter
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.phones import logged_in_user
from dtz_site.common import lanes
from dtz_site.common.http import HtmxRequest, posted_id, qr_code, shareable
from games.clubs import appointments, claims, news, presence, rule_sets, rulings, tables
from games.clubs.words import rule_set_chips, rule_set_name
from games.competitions import organising
from games.models import Member, Preferences, Room, RuleSet, ScoreSheet, Seat
from games.refusals import Code, Refused
from games.rooms.access import room_view
from games.table import Table

from . import claiming, figures, joining, seasons
from .access import Open, Visit, club_view


class Offer(NamedTuple):
    """A rule set's button."""

    rule_set: RuleSet
    name: str
    chips: list[str]
    waiting: list[str]
    missing: int


class ListedTable(NamedTuple):
    room: Room
    name: str
    seats: list[Seat]
    line: list[str]
    is_mine: bool
    is_gathering: bool
    free: int
    has_room: bool
    wants_a_stand_in: bool
    has_old_rules: bool


@club_view(Open.TO_ANYONE)
def club_page(request: HtmxRequest, visit: Visit) -> HttpResponse:
    if onward := claiming.pending_page(request, visit):
        return onward
    if not visit.is_in:
        return joining.invitation(request, visit)
    if request.htmx:
        return HttpResponseClientRefresh()
    if request.method == "POST":
        return redirect(visit.club)
    presence.note_visit(visit.me)
    link = shareable(request, visit.club.get_absolute_url())
    query = {name: request.GET[name] for name in ("period", "on") if name in request.GET}
    context = {
        "link": link,
        "qr_code": qr_code(link),
        "competitions": organising.of_club(visit.club.pk),
        "live_query": urlencode({**query, "told": _told(request)}),
        "mutes_calls": Preferences.of(visit.me.user_id).mute_calls,
        "is_sole_guest_steward": visit.me.is_steward
        and logged_in_user(request).is_guest
        and visit.club.members.stewards().count() == 1,
        **seasons.champions_context(request, visit.club),
    }
    return render(request, "clubs/club.html", context | _drawn(request, visit))


@lanes.served_by(lanes.PAGES, lanes.MOST_AHEAD_OF_A_POLL)
@require_GET
@club_view(Open.TO_MEMBERS)
def live(request: HttpRequest, visit: Visit) -> HttpResponse:
    drawn = _drawn(request, visit)
    # Last, so that a claim confirmed while this was drawn does not pass for told.
    if request.GET.get("told") != _told(request):
        return HttpResponseClientRefresh()
    return render(request, "clubs/live.html", drawn)


@require_POST
@club_view(Open.TO_MEMBERS)
def play(request: HttpRequest, visit: Visit) -> HttpResponse:
    rule_set = visit.club.rule_sets.filter(pk=posted_id(request, "rule_set")).first()
    if rule_set is None:
        raise Refused(Code.RULE_SET_GONE)
    return redirect(tables.play(logged_in_user(request), rule_set))


@room_view
def from_table(request: HttpRequest, table: Table) -> HttpResponse:
    """To the club, or by POST to the next match. A room's number must lead only members to the link."""
    own = Member.objects.of(request.user.pk).current().filter(club=table.room.club_id).first()
    if own is None:
        return redirect("lobby")
    if request.method != "POST" or table.room.rule_set_id is None:
        return redirect(own.club)
    return _play_again(request, own.club.key, table=table, rule_set_id=table.room.rule_set_id)


@club_view(Open.TO_MEMBERS)
def _play_again(request: HttpRequest, visit: Visit, table: Table, rule_set_id: int) -> HttpResponse:
    return redirect(tables.play_again(logged_in_user(request), table, rule_set_id))


def _told(request: HttpRequest) -> str:
    return str(len(claiming.to_answer(request)))


def _drawn(request: HttpRequest, visit: Visit) -> dict[str, Any]:
    club, me = visit.club, visit.me
    assert me.user_id is not None
    # First, so that a change made while this is drawn has the page ask again.
    version = news.clubs_versions([me.user_id])[me.user_id]
    rooms, here = tables.open_tables(club.pk), presence.here_in([club.pk])[club.pk]
    listed = [_listed(room, me) for room in rooms]
    return {
        "club": club,
        "me": me,
        "version": version,
        "member_count": club.members.current().count(),
        "meetings": appointments.upcoming(club),
        "here": here,
        "offers": [_offer(rule_set, rooms, me) for rule_set in rule_sets.in_use(club)],
        "my_match": tables.match_of(rooms, me.user_id),
        "tables": [each for each in listed if _is_worth_listing(each)],
        "real_tables": ScoreSheet.objects.under_way(match__room__club=club),
        "rulings": rulings.news(club),
        "asking": club.members.filter(status=Member.Status.ASKING) if me.is_steward else (),
        "claims": [
            (claim, claim.member in dict(here), claims.member_asking(claim))
            for claim in claims.unanswered(club)
        ]
        if me.is_steward
        else (),
        **figures.standings_context(request, visit),
    }


def _offer(rule_set: RuleSet, rooms: list[Room], me: Member) -> Offer:
    room = tables.waiting_table(rooms, rule_set, me.user_id)
    waiting = [seat.name for seat in room.holders] if room else []
    missing = int(rule_set.options["players"]) - (len(room.seats.all()) if room else 0)
    return Offer(rule_set, rule_set_name(rule_set), rule_set_chips(rule_set), waiting, missing)


def _listed(room: Room, me: Member) -> ListedTable:
    assert room.rule_set is not None
    seats, people = list(room.seats.all()), room.holders
    return ListedTable(
        room,
        rule_set_name(room.rule_set),
        seats,
        _line(room),
        is_mine=any(seat.user_id == me.user_id for seat in seats),
        is_gathering=any(not seat.at_result for seat in people),
        free=int(room.rules["players"]) - len(seats),
        has_room=int(room.rules["players"]) > len(people),
        wants_a_stand_in=tables.wants_a_stand_in(room),
        has_old_rules=not tables.follows(room, room.rule_set),
    )


def _is_worth_listing(table: ListedTable) -> bool:
    """Not one whose players all went to bed at the result."""
    return table.is_gathering or bool(table.room.holders.here)


def _line(room: Room) -> list[str]:
    line = [visitor for visitor in room.visitors.all() if visitor.in_line_since]
    return [visitor.name for visitor in sorted(line, key=attrgetter("in_line_since"))]
