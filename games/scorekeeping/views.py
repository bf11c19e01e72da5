"""The pages of a score sheet."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from dtz_site.common import limits
from dtz_site.common.http import HtmxRequest, json_file, notice, posted, qr_code, shareable
from games import engine
from games.history.pictures import club_marks, result_picture
from games.history.records import may_open, record_of
from games.models import Member, ScoreSheet
from games.refusals import Code, Refused, refusal_shown
from games.rooms.access import members_only
from games.rooms.forms import rules_form_context
from games.table.policy import policy_of

from . import drawing, keeping
from .forms import ClubRulesForm, DealForm, OwnRulesForm, WhichDealForm


def sheet_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view a sheet in place of a key. It opens to whom any match does."""

    @wraps(view)
    def wrapper(request: HtmxRequest, key: str) -> HttpResponse:
        sheet = ScoreSheet.objects.select_related("match__room").filter(match__key=key).first()
        if sheet and may_open(sheet.match, request.user.pk):
            response = view(request, sheet)
        elif request.htmx:
            response = HttpResponseClientRefresh()
        elif sheet:
            response = members_only(request, sheet.match.room.club_id)
        else:
            advice = _("The link may be incomplete, or the sheet was thrown away before its first deal.")
            response = notice(request, _("No score sheet has this link"), advice, 404)
        add_never_cache_headers(response)
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapper


def new_sheet(request: HttpRequest) -> HttpResponse:
    clubs = {
        str(each.club_id): each.club
        for each in Member.objects.of(request.user.pk).current().select_related("club")
    }
    club, initial = clubs.get(request.GET.get("club", "")), _as_before(request)
    context: dict[str, Any] = {"my_clubs": clubs.values(), "for_club": club}
    form: ClubRulesForm | OwnRulesForm
    if club:
        form = ClubRulesForm(request, club, posted(request), initial=initial)
        sizes = {pk: each.options["players"] for pk, each in form.rule_sets.items()}
        context |= {"form": form, "sizes": sizes, "members": club.members.current()}
    elif "club" in request.GET:
        return members_only(request, None)
    else:
        form = OwnRulesForm(
            request, posted(request), initial={"seat1": getattr(request.user, "name", ""), **initial}
        )
    if form.is_valid():
        with refusal_shown(form):
            if not limits.NEW_ROOMS.allows((keeper := form.player()).pk):
                raise Refused(Code.TOO_MANY_TRIES)
            return redirect(keeping.begin(keeper, form.rules(), form.seated(), form.rule_set()))
    if isinstance(form, OwnRulesForm):
        context |= rules_form_context(form)
    return render(request, "scorekeeping/new.html", context)


def _as_before(request: HttpRequest) -> dict[str, Any]:
    """The rules and the names of the sheet that the address names."""
    sheet = ScoreSheet.objects.filter(match__key=request.GET.get("like", "").replace("\0", "")).first()
    if not (sheet and may_open(sheet.match, request.user.pk)):
        return {}
    credited = dict(sheet.match.club_results.values_list("index", "member__name"))
    seats = {
        f"seat{seat + 1}": credited.get(seat) or name for seat, name in enumerate(drawing.names_on(sheet))
    }
    return {**sheet.match.rules, **seats, "rule_set": sheet.match.room.rule_set_id}


@sheet_view
def sheet_page(request: HtmxRequest, sheet: ScoreSheet) -> HttpResponse:
    match, user_id = sheet.match, request.user.pk
    version = f"{match.room.revision}-{match.rulings.count()}"
    if request.htmx and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    context = {
        "sheet": sheet,
        "match": match,
        "version": version,
        "may_keep": keeping.may_keep(sheet, user_id),
        **drawing.result_card(sheet, user_id),
        **drawing.ledger(sheet),
    }
    if request.htmx:
        return render(request, "scorekeeping/state.html", context)
    asked = next(
        (each for each in range(1, len(sheet.deals) + 1) if str(each) == request.GET.get("deal")), None
    )
    if context["may_keep"] and (asked or not match.ending):
        context["pad"] = drawing.pad(sheet, asked or len(sheet.deals) + 1)
    link = shareable(request, request.path)
    context |= {
        "link": link,
        "qr_code": qr_code(link),
        "keeper": sheet.user and policy_of(match.room).name_of(sheet.user),
        "is_blank": keeping.is_blank(sheet),
        "me": Member.objects.of(user_id).current().filter(club=match.room.club_id).first(),
    }
    return render(request, "scorekeeping/sheet.html", context)


@require_POST
@sheet_view
def save_deal(request: HttpRequest, sheet: ScoreSheet) -> HttpResponse:
    """For the pad's script, which keeps what was typed until it has this 204."""
    form = DealForm(engine.Rules(**sheet.match.rules), request.POST)
    if form.is_valid():
        with refusal_shown(form):
            chosen = form.cleaned_data
            keeping.put_deal(sheet, request.user.pk, chosen["deal"], form.entered(), chosen["replaces"])
            return HttpResponse(status=204)
    words = next(iter(form.errors.values()))[0]
    return HttpResponse(words, status=422, content_type="text/plain; charset=utf-8")


@require_POST
@sheet_view
def change(request: HttpRequest, sheet: ScoreSheet) -> HttpResponse:
    intent, user_id, which = request.POST.get("intent"), request.user.pk, WhichDealForm(request.POST)
    with refusal_shown(request):
        if intent == "throw_away":
            club = sheet.match.room.club
            keeping.throw_away(sheet, user_id)
            return redirect(club or "lobby")
        if intent in ("end", "carry_on"):
            keeping.set_ended_early(sheet, user_id, intent == "end")
        elif intent == "remove" and which.is_valid():
            keeping.put_deal(sheet, user_id, which.cleaned_data["deal"], None, which.cleaned_data["replaces"])
        else:
            raise Refused(Code.MALFORMED)
    return redirect(sheet.match)


@sheet_view
def picture(request: HttpRequest, sheet: ScoreSheet) -> HttpResponse:
    match, card = sheet.match, drawing.result_card(sheet, None)
    return result_picture(
        request, card, match.started_at, [*club_marks(match), _("Real cards")], match.get_absolute_url()
    )


@sheet_view
def record(request: HttpRequest, sheet: ScoreSheet) -> HttpResponse:
    return json_file(record_of(sheet.match))
