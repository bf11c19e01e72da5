"""Picking one's own name from a club's list, asking the phones that had it, and lending a phone."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from accounts.forms import BARRED
from accounts.models import Login
from accounts.phone_views import LOGGED_OUT, come_in
from accounts.phones import Phone, logged_in_user, phone_of
from dtz_site.common import limits
from dtz_site.common.http import HtmxRequest, next_page, posted_id
from dtz_site.common.limits import address_of
from games.clubs import claims, requests
from games.models import Club, Member, NameClaim
from games.refusals import Code, Refused, refusal_shown

from .access import Open, Visit, club_view

Status = NameClaim.Status


@club_view(Open.TO_ANYONE)
def claim_page(request: HtmxRequest, visit: Visit) -> HttpResponse:
    club, claim = visit.club, _made(request, visit.club)
    step = _step(claim)
    if request.htmx:
        return HttpResponse(status=204) if step == request.GET.get("step") else HttpResponseClientRefresh()
    if claim and step == "void":
        ask_anew(request, club, member_id=0)
        claims.check_claimable(claim.member)
    if claim and step == "granted" and "withdraw" not in request.POST:
        # With nobody to make way, there is nothing to ask.
        if "carry_on" in request.POST or not request.user.is_authenticated:
            return _carry_on(request, club, claim)
    elif request.method == "POST" and "carry_on" not in request.POST:
        ask_anew(request, club, posted_id(request, "member"))
        return redirect("club_claim", club.key)
    listed = club.members.active().but_for(request.user.pk)
    known: dict[int | None, Login] = {each.user_id: each for each in phone_of(request).others}
    context = {
        "club": club,
        "claim": claim,
        "step": step,
        "has_lapsed": claim is None and _all_made(request, club).exists(),
        "stewards": club.members.stewards(),
        "minutes": claims.IN_USE_FOR.seconds // 60,
        "names": [
            (each, claims.is_claimable(each), known.get(each.user_id))
            for each in listed.select_related("user")
        ],
    }
    return render(request, "clubs/claim.html", context)


def pending_page(request: HtmxRequest, visit: Visit) -> HttpResponse | None:
    """For someone who closed the page while they waited, and has opened the club's link again."""
    claim = None if request.htmx or request.method == "POST" else _made(request, visit.club)
    if claim and (claim.status == Status.CONFIRMED or (claim.status == Status.OPEN and not visit.is_in)):
        return redirect("club_claim", visit.club.key)
    return None


def ask_anew(request: HttpRequest, club: Club, member_id: int, confirmed_by: Member | None = None) -> None:
    """With 0, it only takes the earlier one back."""
    earlier = _made(request, club)
    if earlier and earlier.status != Status.REFUSED and earlier.member_id == member_id:
        return
    if member_id and phone_of(request).is_barred:
        messages.error(request, BARRED)
        return
    if member_id and not limits.NAME_CLAIMS.allows(address_of(request)):
        raise Refused(Code.TOO_MANY_TRIES)
    if earlier:
        claims.withdraw(club.pk, earlier.session_key)
    claim = claims.ask(club.pk, member_id, _stored_session(request)) if member_id else None
    if claim and confirmed_by:
        claims.answer(confirmed_by, claim.pk, confirms=True)
    if earlier or claim:
        requests.call_stewards(club)


def to_answer(request: HttpRequest) -> list[NameClaim]:
    login = phone_of(request).login
    return claims.show_to(login) if login else []


@never_cache
@login_required
def answer_other_phone(request: HtmxRequest) -> HttpResponse:
    """A table, which has no room for the question, fetches it from here."""
    asked = to_answer(request)
    if request.method != "POST" and request.htmx:
        return render(request, "clubs/other_phone.html", {"asked": asked, "next": next_page(request)})
    agrees = "not_me" not in request.POST
    for claim in asked:
        if claim.pk == posted_id(request, "claim"):
            claims.give_her_word(logged_in_user(request), claim, agrees)
            if not agrees:
                messages.success(request, _("That phone can't play as you."))
            if not agrees and claim.status == Status.USED:
                messages.info(request, _("You have a new recovery link. The old one no longer works."))
    return redirect(next_page(request))


def _step(claim: NameClaim | None) -> str:
    if claim is None or claim.status == Status.REFUSED:
        return "choosing"
    if not claims.is_claimable(claim.member):
        return "void"
    if claim.status == Status.OPEN:
        return "steward"
    if claims.awaits_her_word(claim):
        return "her_answer" if claim.was_shown else "her_phone"
    return "granted"


def _all_made(request: HttpRequest, club: Club) -> QuerySet[NameClaim]:
    session_key = request.session.session_key or ""
    made = NameClaim.objects.filter(member__club=club).exclude(status=Status.USED)
    return made.filter(session_key=session_key) if session_key.isalnum() else made.none()


def _made(request: HttpRequest, club: Club) -> NameClaim | None:
    return claims.current(club).filter(pk__in=_all_made(request, club)).last()


def _stored_session(request: HttpRequest) -> str:
    if not request.session.exists(request.session.session_key or ""):
        request.session.create()
    return request.session.session_key or ""


def _carry_on(request: HttpRequest, club: Club, claim: NameClaim) -> HttpResponse:
    try:
        # Together, so that her "no" finds either the request or the phone.
        with transaction.atomic():
            response = come_in(
                request, claims.use(club.pk, claim.pk), Login.Way.CLAIM, club.get_absolute_url()
            )
            login = phone_of(request).login
            if response is None or login is None:
                raise Refused(Code.REQUEST_GONE)
            claims.note_phone(claim, login)
    except Refused:
        claims.withdraw(club.pk, claim.session_key)
        raise
    messages.success(request, _("Welcome back, %s. Your matches are all here.") % claim.member.name)
    return response


@never_cache
def lend(request: HttpRequest) -> HttpResponse:
    phone = phone_of(request)
    # After a second tap, or Back, the owner has stepped aside already.
    owner = phone.login or phone.lender
    if owner is None:
        return redirect("login")
    if owner.is_borrowed:
        return redirect("lobby")
    clubs = list(Member.objects.of(owner.user_id).current().select_related("club").order_by("-seen_at", "pk"))
    me = next(
        (each for each in clubs if str(each.club_id) == request.GET.get("club")), next(iter(clubs), None)
    )
    others = me.club.members.active().exclude(pk=me.pk) if me else Member.objects.none()
    if request.method != "POST":
        context = {
            "club": me and me.club,
            "members": others,
            "more": [each.club for each in clubs if each != me],
        }
        return render(request, "clubs/lend.html", context)
    if phone.login:
        phone.step_aside()
    request.session.pop(LOGGED_OUT, None)
    member = others.filter(pk=posted_id(request, "member")).select_related("user").first()
    if me and member:
        return _lend_to(request, phone, me, member)
    messages.info(request, _("The phone is ready. Hand it over."))
    return redirect(me.club if me else "lobby")


def _lend_to(request: HttpRequest, phone: Phone, me: Member, member: Member) -> HttpResponse:
    """A steward who hands her phone to a member has confirmed who that is."""
    if member.user and phone.switch_to(member.user):
        return redirect(me.club)
    if not claims.is_claimable(member):
        return redirect(reverse("login", query={"next": me.club.get_absolute_url()}))
    with refusal_shown(request):
        ask_anew(request, me.club, member.pk, confirmed_by=me if me.is_steward else None)
    return redirect("club_claim", me.club.key)
