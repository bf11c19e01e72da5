"""Finding the competition that an address names."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRefresh

from accounts.http import HtmxRequest
from games.clubs.membership import memberships
from games.models import Competition
from games.web.pages.rooms.room_access import members_only


def competition_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view a competition in place of a key. One that is a club's opens only to its members."""

    @wraps(view)
    def wrapper(request: HtmxRequest, key: str) -> HttpResponse:
        competition = get_object_or_404(Competition.objects.defer("deals"), key=key)
        if (
            competition.club_id is None
            or memberships(request.user.pk).filter(club=competition.club_id).exists()
        ):
            response = view(request, competition)
        else:
            response = (
                HttpResponseClientRefresh() if request.htmx else members_only(request, competition.club_id)
            )
        add_never_cache_headers(response)
        return response

    return wrapper
