"""The pages of competitions."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.forms import NewcomerForm
from dtz_site.common import limits
from dtz_site.common.http import HtmxRequest, csv_response, posted, qr_code, shareable
from games.models import Competition, Member, Room, Seat
from games.refusals import refusal_shown, words_for
from games.rooms.access import members_only, room_view
from games.rooms.forms import rules_form_context
from games.table import Table
from games.words import option_chips

from . import entries, organising, rounds, seating
from .forms import CompetitionForm, FormatForm, ManageForm
from .lists import lists_of
from .organising import involving
from .standings import standings

# All the entrants' pages together. A large competition's pages each ask less often.
_POLLS_A_SECOND = 14
_LISTED = 50
_ROWS_A_SCREEN = 20


def competition_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view a competition in place of a key. One that is a club's opens only to its members."""

    @wraps(view)
    def wrapper(request: HtmxRequest, key: str) -> HttpResponse:
        competition = get_object_or_404(Competition.objects.defer("deals"), key=key)
        if (
            competition.club_id is None
            or Member.objects.of(request.user.pk).current().filter(club=competition.club_id).exists()
        ):
            response = view(request, competition)
        else:
            response = (
                HttpResponseClientRefresh() if request.htmx else members_only(request, competition.club_id)
            )
        add_never_cache_headers(response)
        return response

    return wrapper


@competition_view
def competition_page(request: HtmxRequest, competition: Competition) -> HttpResponse:
    if request.method == "GET" and request.htmx:
        return _poll(request, competition)
    is_entering = request.POST.get("intent") == "enter"
    form = NewcomerForm(request, request.POST if is_entering else None)
    if request.method == "POST" and (form.is_valid() or not is_entering):
        with refusal_shown(request):
            if is_entering:
                entries.enter(competition.pk, form.player(), request.GET.get("partner", ""))
            else:
                _act(request, competition)
        competition.refresh_from_db()
        if is_entering or request.POST.keys() & {"admit", "decline", "withdraw"}:
            entries.call_organisers(competition)
        return _lead_on(request, competition) if "start" in request.POST else redirect(competition)
    context = {"form": form, **_state(request, competition, _my_table(request, competition))}
    inviter = competition.entrants.filter(
        partner_key=request.GET.get("partner", "").replace("\0", ""), partner=None
    ).first()
    context.update(qr_code=qr_code(context["link"]), inviter=inviter)
    return render(request, "competitions/competition.html", context)


@competition_view
def manage(request: HttpRequest, competition: Competition) -> HttpResponse:
    if not competition.is_run_by(request.user.pk):
        raise PermissionDenied
    if "cancel" in request.POST:
        organising.cancel(competition.pk)
        rounds.advance(competition.pk)
    if "cancel" in request.POST or competition.is_over:
        return redirect(competition)
    form = ManageForm(competition, request.user.pk, posted(request))
    if form.is_valid():
        chosen = form.cleaned_data
        organising.rearrange(competition.pk, chosen.get("starts_at"), chosen.get("listed", False))
        if "deputy" in chosen:
            organising.name_deputy(competition.pk, chosen["deputy"])
        messages.success(request, _("Saved."))
        return redirect(competition)
    return render(request, "competitions/manage.html", {"competition": competition, "form": form})


@competition_view
def change_format(request: HttpRequest, competition: Competition) -> HttpResponse:
    if not competition.is_run_by(request.user.pk):
        raise PermissionDenied
    form = FormatForm(posted(request), initial=FormatForm.initial_of(competition))
    if form.is_valid():
        with refusal_shown(form):
            organising.change_format(competition.pk, form.columns())
            messages.success(request, _("Saved."))
            return redirect(competition)
    return render(
        request, "competitions/rules.html", {"competition": competition, **rules_form_context(form)}
    )


def _poll(request: HttpRequest, competition: Competition) -> HttpResponse:
    if request.GET.get("seen") == _version(competition):
        return HttpResponse(status=204)
    my_table = _my_table(request, competition)
    if my_table and my_table.number != request.GET.get("table"):
        return HttpResponseClientRedirect(my_table.get_absolute_url())
    return render(request, "competitions/state.html", _state(request, competition, my_table))


def _act(request: HttpRequest, competition: Competition) -> None:
    """Each button sends its name with a number."""
    asked = {
        name: int(text) for name, text in request.POST.dict().items() if text.isdecimal() and len(text) < 16
    }
    if (user_id := request.user.pk) is None:
        raise PermissionDenied
    is_organiser = competition.is_run_by(user_id)
    if "pick" in asked:
        seating.pick(competition.pk, user_id, asked["pick"])
    elif "check_in" in asked:
        entries.check_in(competition.pk, user_id)
    elif "admit" in asked and is_organiser:
        entries.admit(competition.pk, asked["admit"])
    elif "decline" in asked and is_organiser:
        entries.decline(competition.pk, asked["decline"])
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


def _my_table(request: HttpRequest, competition: Competition, left: bool = False) -> Room | None:
    if competition.status != Competition.Status.PLAYING or not request.user.pk:
        return None
    held = Seat.objects.held_by(request.user.pk)
    own = Seat.objects.filter(user=request.user.pk).exclude(pk__in=held) if left else held
    mine = Room.objects.filter(seats__in=own, status=Room.Status.PLAYING)
    return mine.filter(match__board__heat__competition=competition).only("number").first()


def _lead_on(request: HttpRequest, competition: Competition) -> HttpResponse:
    return redirect(_my_table(request, competition) or competition)


@room_view
def after_arranged_match(request: HttpRequest, table: Table) -> HttpResponse:
    competition = _competition_at(request, table)
    return _lead_on(request, competition) if competition else redirect("lobby")


@room_view
def from_table(request: HttpRequest, table: Table) -> HttpResponse:
    return redirect(_competition_at(request, table) or "lobby")


def _competition_at(request: HttpRequest, table: Table) -> Competition | None:
    """A room's number is easier to guess than the competition's link, so only its entrants are led there."""
    competition = get_object_or_404(Competition, heats__boards__match__room=table.room.pk)
    is_theirs = competition.is_run_by(request.user.pk) or competition.entrants.of(request.user.pk).exists()
    return competition if is_theirs else None


def _minutes_left(competition: Competition) -> int:
    if (
        not (competition.status == Competition.Status.RESTING or competition.is_put_off)
        or not competition.due_at
    ):
        return 0
    return 1 + max(0, int((competition.due_at - timezone.now()).total_seconds())) // 60


def _version(competition: Competition) -> str:
    """Changes whenever the page does."""
    return f"{competition.revision}-{_minutes_left(competition)}"


def _state(request: HttpRequest, competition: Competition, my_table: Room | None) -> dict[str, Any]:
    lists, link = lists_of(competition), shareable(request, competition.get_absolute_url())
    me = lists.entrant_of(request.user.pk)
    is_organiser, between_rounds = competition.is_run_by(request.user.pk), competition.is_between_rounds
    rounds_so_far = range(1, competition.round + 1)
    asked_round = next((each for each in rounds_so_far if str(each) == request.GET.get("round")), "")
    shown_round = int(asked_round or competition.round)
    within_reach = (
        [] if competition.is_over else list(lists.entrants.values() if is_organiser else filter(None, [me]))
    )
    answerable = within_reach if is_organiser else []
    has_round_ended = shown_round < competition.round or competition.status != Competition.Status.PLAYING
    version = _version(competition)
    return {
        "competition": competition,
        "chips": option_chips(competition.options),
        "link": link,
        "version": version,
        "poll_query": urlencode({"table": my_table or "", "seen": version, "round": asked_round}),
        "poll_seconds": max(2, len(lists.entrants) // _POLLS_A_SECOND),
        "me": me,
        "my_table": my_table,
        "table_i_left": me and not my_table and _my_table(request, competition, left=True),
        "can_pair": me and entries.can_pair(competition, me),
        "latecomers": competition.has_a_round_to_come
        and [each for each in answerable if each.asking and not each.refused],
        "left_out": [
            each
            for each in answerable
            if each.user_id and (each.refused or (each.withdrawn and not each.asking))
        ],
        "obstacle": between_rounds
        and (is_organiser or competition.is_put_off or competition.duplicate_deals)
        and words_for(seating.obstacle_to_a_round(competition, lists.field)),
        "partner": me and me.partner_id and lists.entrants.get(me.partner_id),
        "partner_link": me and f"{link}?partner={me.partner_key}",
        "is_organiser": is_organiser,
        "between_rounds": between_rounds,
        "minutes_left": _minutes_left(competition),
        "standings": lists.standings_for(me),
        "withdrawable": [each for each in within_reach if not (each.withdrawn or each.refused)],
        "rounds": rounds_so_far,
        "shown_round": shown_round,
        "heats": shown_round and lists.heats_of(shown_round, is_organiser),
        "comparisons": competition.duplicate_deals
        and shown_round
        and has_round_ended
        and lists.comparisons_of(shown_round),
        "picking": competition.pick_seats and between_rounds and lists.picking_for(me),
    }


def my_competitions(request: HttpRequest) -> HttpResponse:
    mine = (
        Competition.objects.filter(involving(request.user.pk))
        if request.user.pk
        else Competition.objects.none()
    )
    return render(request, "competitions/list.html", {"competitions": mine.order_by("-id")[:_LISTED]})


def new_competition(request: HttpRequest) -> HttpResponse:
    form = CompetitionForm(request, posted(request), initial={"club": request.GET.get("club")})
    clubs = dict(Member.objects.of(request.user.pk).current().values_list("club", "club__name"))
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
