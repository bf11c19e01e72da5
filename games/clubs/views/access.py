"""Finding the club that an address names, and what the visitor is to it."""

from collections.abc import Callable
from enum import Enum, auto
from functools import wraps
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from dtz_site.common.http import HtmxRequest, notice
from games.clubs import standings
from games.models import Club, Member
from games.refusals import Code, Refused, refusal_shown, words_for

View = Callable[..., HttpResponse]


class Open(Enum):
    TO_ANYONE = auto()
    TO_MEMBERS = auto()
    TO_STEWARDS = auto()


class Visit(NamedTuple):
    club: Club
    own: Member | None
    """Also of someone who is waiting for approval, or has gone."""

    @property
    def is_in(self) -> bool:
        return self.own is not None and self.own.is_in

    @property
    def me(self) -> Member:
        """For views that are not open to anyone."""
        assert self.own is not None
        return self.own


def club_view(open_to: Open) -> Callable[[View], View]:
    """Gives the view a visit in place of a key. A refusal that it raises is told on the club's page."""

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapper(request: HtmxRequest, key: str, **kwargs: Any) -> HttpResponse:
            visit = _visit(request, key)
            if visit is None:
                response = _no_club(request)
            else:
                response = redirect(visit.club)
                with refusal_shown(request):
                    response = _turn_away(request, visit, key, open_to) or view(request, visit, **kwargs)
            add_never_cache_headers(response)
            response["X-Robots-Tag"] = "noindex"
            return response

        return wrapper

    return decorate


def member_or_404(visit: Visit, member_id: int) -> Member:
    """For showing only: see `told_apart`."""
    if (member := standings.told_apart(visit.club).get(member_id)) is None:
        raise Http404
    return member


def _visit(request: HttpRequest, key: str) -> Visit | None:
    user_id = request.user.pk
    if club := Club.objects.filter(key=key).first():
        return Visit(club, club.members.filter(user=user_id).first() if user_id else None)
    own = Member.objects.of(user_id).current().select_related("club")
    return next((Visit(member.club, member) for member in own if key in member.club.former_keys), None)


def _no_club(request: HtmxRequest) -> HttpResponse:
    if request.htmx:
        return HttpResponseClientRefresh()
    advice = _("It may be incomplete, or a steward may have replaced it. Ask a member for the link.")
    return notice(request, _("No club has this link"), advice, 404)


def _turn_away(request: HtmxRequest, visit: Visit, key: str, open_to: Open) -> HttpResponse | None:
    club, is_shut_out = visit.club, open_to is not Open.TO_ANYONE and not visit.is_in
    if request.htmx and (is_shut_out or key != club.key):
        return HttpResponseClientRedirect(club.get_absolute_url())
    if is_shut_out:
        return redirect(club)
    if open_to is Open.TO_STEWARDS and not visit.me.is_steward:
        return notice(request, club.name, words_for(Refused(Code.NOT_STEWARD)), 403)
    if key != club.key and request.method == "GET":
        return redirect(request.get_full_path().replace(key, club.key, 1))
    return None
