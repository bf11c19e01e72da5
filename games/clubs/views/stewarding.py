"""What stewards do: settings, the link, rule sets, and decisions about people."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dtz_site.common import limits
from dtz_site.common.http import posted, posted_id
from games.clubs import claims, membership, requests, rule_sets
from games.clubs.forms import RuleSetForm, SettingsForm
from games.clubs.models import changing_club
from games.clubs.words import rule_set_chips, rule_set_name
from games.refusals import Code, Refused, refusal_shown
from games.rooms.forms import rules_form_context

from .access import Open, Visit, club_view


@club_view(Open.TO_STEWARDS)
def settings(request: HttpRequest, visit: Visit) -> HttpResponse:
    club = visit.club
    form = SettingsForm(posted(request), initial=vars(club))
    if form.is_valid():
        with changing_club(club.pk) as changed:
            for name, value in form.cleaned_data.items():
                setattr(changed, name, value)
        messages.success(request, _("Saved."))
        return redirect(club)
    if "every_zone" in request.GET:
        return render(request, "parts/field.html", {"field": form["time_zone"]})
    form.offer_few_zones()
    kept = [(each, rule_set_name(each), rule_set_chips(each)) for each in rule_sets.in_use(club)]
    context = {"club": club, "form": form, "rule_sets": kept, "most_rule_sets": limits.RULE_SETS_A_CLUB}
    return render(request, "clubs/settings.html", context)


@require_POST
@club_view(Open.TO_STEWARDS)
def replace_link(request: HttpRequest, visit: Visit) -> HttpResponse:
    club = membership.replace_link(visit.club.pk, request.POST.get("leaked", ""))
    if club.key != visit.club.key:
        requests.call_stewards(club)
        messages.success(request, _("The club has a new link. The old one works for members only."))
    return redirect(f"{club.get_absolute_url()}?invite#invite")


@club_view(Open.TO_STEWARDS)
def rule_set_page(request: HttpRequest, visit: Visit, rule_set_id: int | None = None) -> HttpResponse:
    club, rule_set = visit.club, None
    if rule_set_id is not None and not (rule_set := rule_sets.in_use(club).filter(pk=rule_set_id).first()):
        raise Refused(Code.RULE_SET_GONE)
    if rule_set and "delete" in request.POST:
        rule_sets.retire(rule_set)
        messages.success(request, _("The rule set has been deleted."))
        return redirect(club)
    form = RuleSetForm(
        posted(request), initial={**rule_set.options, "name": rule_set.name} if rule_set else {}
    )
    if form.is_valid():
        with refusal_shown(form):
            if rule_set:
                rule_sets.change(rule_set, form.cleaned_data["name"], form.options())
            else:
                rule_sets.add(club.pk, form.cleaned_data["name"], form.options())
            messages.success(request, _("Saved."))
            return redirect(club)
    return render(
        request, "clubs/rule_set.html", {"club": club, "rule_set": rule_set, **rules_form_context(form)}
    )


@require_POST
@club_view(Open.TO_STEWARDS)
def answer(request: HttpRequest, visit: Visit) -> HttpResponse:
    """To a request to join, or for one's name back. Each button sends its name with an id."""
    if claim_id := posted_id(request, "confirm") or posted_id(request, "refuse"):
        claim = claims.answer(visit.me, claim_id, confirms=claim_id == posted_id(request, "confirm"))
        if claims.awaits_her_word(claim):
            messages.info(request, _("%s is using another phone, which is asked first.") % claim.member.name)
        elif claim.status == claim.Status.CONFIRMED:
            messages.success(request, _("%s can now carry on on that phone.") % claim.member.name)
    else:
        member_id = posted_id(request, "admit") or posted_id(request, "decline")
        asking = visit.club.members.filter(pk=member_id).first()
        if asking is None:
            raise Refused(Code.REQUEST_GONE)
        membership.answer(asking, admits=member_id == posted_id(request, "admit"))
    requests.call_stewards(visit.club)
    return redirect(visit.club)
