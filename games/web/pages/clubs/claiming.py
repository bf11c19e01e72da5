"""Picking one's own name from a club's list, and telling the browsers that had it before."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.guests import shut_out_other_browsers
from accounts.http import HtmxRequest
from accounts.limits import address_of
from accounts.links import next_page
from accounts.models import User
from accounts.switching import become, former_guests, guest_here
from accounts.views import logged_in_user
from games import limits
from games.clubs import attention, claims, membership
from games.models import Club, NameClaim
from games.table import Code, Refused

from .access import Open, Visit, club_view, posted_id

# In the session: the claim that this browser has made, and the last one that it need not be told of.
_MADE, _KNOWN = "name_claim", "known_claim"


@club_view(Open.TO_ANYONE)
def claim_page(request: HtmxRequest, visit: Visit) -> HttpResponse:
    club, claim = visit.club, _made(request, visit.club)
    is_open = claim is not None and claim.status == NameClaim.Status.OPEN
    is_void = claim is not None and not claims.is_claimable(claim.member)
    if request.htmx:
        return HttpResponse(status=204) if is_open and not is_void else HttpResponseClientRefresh()
    if claim and is_void:
        _ask_anew(request, club, claim, member_id=0)
        claims.check_claimable(claim.member)
    if claim and claim.status == NameClaim.Status.CONFIRMED and "withdraw" not in request.POST:
        # With nobody to make way, there is nothing to ask.
        if "carry_on" in request.POST or not request.user.is_authenticated:
            return _carry_on(request, club, claim)
    elif request.method == "POST":
        _ask_anew(request, club, claim, posted_id(request, "member"))
        return redirect("club_claim", club.key)
    listed = membership.members(club).filter(user__is_active=True).exclude(user=request.user.pk or 0)
    ways_back: dict[User | None, str] = dict(former_guests(request))
    context = {
        "club": club,
        "claim": claim,
        "has_lapsed": claim is None and request.session.get(_MADE, [0])[0] == club.pk,
        "guest_here": claim and guest_here(request, claim.member.user),
        "stewards": membership.stewards(club),
        "names": [
            (each, claims.is_claimable(each), ways_back.get(each.user))
            for each in listed.select_related("user")
        ],
    }
    return render(request, "clubs/claim.html", context)


def pending_page(request: HtmxRequest, visit: Visit) -> HttpResponse | None:
    """For someone who closed the page while they waited, and has opened the club's link again."""
    claim = None if request.htmx or request.method == "POST" else _made(request, visit.club)
    if claim and (
        claim.status == NameClaim.Status.CONFIRMED
        or (claim.status == NameClaim.Status.OPEN and not visit.is_in)
    ):
        return redirect("club_claim", visit.club.key)
    return None


def untold(request: HttpRequest) -> list[NameClaim]:
    user = request.user
    if not (isinstance(user, User) and user.is_guest):
        return []
    return list(claims.granted(user.pk, after_claim=request.session.get(_KNOWN, 0)))


@require_POST
@login_required
def answer_other_phone(request: HttpRequest) -> HttpResponse:
    told = [claim for claim in untold(request) if claim.pk <= posted_id(request, "claim")]
    if told:
        request.session[_KNOWN] = told[-1].pk
    if told and "not_me" in request.POST:
        user = logged_in_user(request)
        claims.revoke(user.pk)
        shut_out_other_browsers(request, user)
        messages.success(request, _("Every other phone is logged out, and you have a new recovery link."))
    return redirect(next_page(request))


def _made(request: HttpRequest, club: Club) -> NameClaim | None:
    club_id, claim_id = request.session.get(_MADE, (0, 0))
    return claims.current(club).filter(pk=claim_id).first() if club_id == club.pk else None


def _ask_anew(request: HttpRequest, club: Club, earlier: NameClaim | None, member_id: int) -> None:
    """With 0, it only takes the earlier one back."""
    if earlier and earlier.status == NameClaim.Status.OPEN and earlier.member_id == member_id:
        return
    if member_id and not limits.NAME_CLAIMS.allows(address_of(request)):
        raise Refused(Code.TOO_MANY_TRIES)
    if earlier:
        claims.withdraw(club.pk, earlier.pk)
    request.session.pop(_MADE, None)
    if member_id:
        request.session[_MADE] = club.pk, claims.ask(club.pk, member_id).pk
    if earlier or member_id:
        attention.call_stewards(club)


def _carry_on(request: HttpRequest, club: Club, claim: NameClaim) -> HttpResponse:
    del request.session[_MADE]
    response = become(request, claims.use(club.pk, claim.pk), club.get_absolute_url())
    request.session[_KNOWN] = claim.pk
    messages.success(request, _("Welcome back, %s. Your matches are all here.") % claim.member.name)
    return response
