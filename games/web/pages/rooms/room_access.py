"""Finding the room that an address names."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from accounts.forms import NewcomerForm
from accounts.limits import address_of
from accounts.models import User
from games.models import Room
from games.rooms.opening import find_room
from games.table import Refused, Table
from games.table.store import loading
from games.web import limits


def notice(request: HttpRequest, title: str, advice: str, status: int) -> HttpResponse:
    return render(request, "notice.html", {"title": title, "advice": advice}, status=status)


def table_by_number(request: HttpRequest, number: str) -> Table | HttpResponse:
    """Six digits are all that guard a private room, so guessing them is limited."""
    room, address = find_room(number), address_of(request)
    table = loading.current(room.pk) if room else None
    if table and table.member(request.user.pk):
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


def room_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view a table in place of a number. Its pages hold a hand, so nothing may keep them."""

    @wraps(view)
    def wrapper(request: HttpRequest, number: str, **kwargs: Any) -> HttpResponse:
        found = table_by_number(request, number)
        response = view(request, found, **kwargs) if isinstance(found, Table) else found
        add_never_cache_headers(response)
        return response

    return wrapper


def too_many_rooms(user: User) -> str:
    """Why this user may not open another room just now; empty if they may."""
    if (
        Room.objects.filter(seats__user=user, seats__left=False, arranged=False, fault="").count()
        >= limits.OPEN_ROOMS_A_USER
    ):
        return _("You already sit in %d rooms. Leave one first.") % limits.OPEN_ROOMS_A_USER
    return "" if limits.NEW_ROOMS.allows(user.pk) else _("Too many tries. Wait a few minutes.")


def one_tap_player(request: HttpRequest) -> User:
    """For a match against bots, where a newcomer need not choose a nickname. Raises Refused."""
    form = NewcomerForm(request, {"nickname": _("Guest %d") % (100 + secrets.randbelow(900))})
    if not form.is_valid():
        raise Refused(form.non_field_errors()[0])
    user = form.player()
    if reason := too_many_rooms(user):
        raise Refused(reason)
    return user
