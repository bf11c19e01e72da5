"""Finding the room that an address names."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from accounts.forms import NewcomerForm
from accounts.models import User
from dtz_site.common import limits
from dtz_site.common.http import notice
from dtz_site.common.limits import address_of
from games.models import Member, Room
from games.refusals import refusal_shown
from games.table import Table, seats
from games.table.opening import find_room
from games.table.store import loading

ROOM = r"^r/(?P<number>[0-9]{6})/"
"""How each of a room's addresses begins."""


def members_only(request: HttpRequest, club_id: int | None) -> HttpResponse:
    """It names neither the club nor its players: a room's number can be guessed."""
    removed = Member.objects.of(request.user.pk).filter(club=club_id, status=Member.Status.REMOVED)
    return render(request, "clubs/members_only.html", {"was_removed": removed.exists()}, status=403)


def table_by_number(request: HttpRequest, number: str) -> Table | HttpResponse:
    """Six digits are all that guard a private room, so guessing them is limited."""
    room, address = find_room(number), address_of(request)
    table = loading.current(room.pk) if room else None
    if table and _is_no_secret(table, request.user.pk):
        return table
    if limits.WRONG_ROOM_NUMBERS.is_spent(address):
        return notice(
            request, _("Too many wrong room numbers"), _("Too many tries. Wait a few minutes."), 429
        )
    if table is None:
        limits.WRONG_ROOM_NUMBERS.allows(address)
        advice = _("Check the six digits, or ask your friends to send the link again.")
        return notice(request, _("There is no room with that number"), advice, 404)
    return table


def _is_no_secret(table: Table, user_id: int | None) -> bool:
    room = table.room
    if table.member(user_id) or seats.seat_to_take_back(table, user_id):
        return True
    return table.policy.admits(user_id) if room.club_id else room.public and not room.locked


def room_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view a table in place of a number. Its pages hold a hand, so nothing may keep them."""

    @wraps(view)
    def wrapper(request: HttpRequest, number: str, **kwargs: Any) -> HttpResponse:
        found = table_by_number(request, number)
        response = view(request, found, **kwargs) if isinstance(found, Table) else found
        add_never_cache_headers(response)
        return response

    return wrapper


def visitor_as_player(request: HttpRequest) -> NewcomerForm:
    """For what she plays alone, a newcomer need not choose a nickname."""
    stand_in = "" if request.user.is_authenticated else _("Guest %d") % (100 + secrets.randbelow(900))
    return NewcomerForm(request, {"nickname": stand_in})


def play_bots(request: HttpRequest, open_for: Callable[[User], Room]) -> Room | None:
    """If there is no room, a message says why."""
    if not (form := visitor_as_player(request)).is_valid():
        messages.error(request, str(form.non_field_errors()[0]))
        return None
    with refusal_shown(request):
        return open_for(form.player())
    return None
