"""Playing on against bots from any position of a replay, and the way back to it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games import actions
from games.history.records import may_open
from games.models import Match, Upload
from games.models.occupant import BOT_LEVELS
from games.web.pages.rooms.room_access import play_bots

from .match_access import Source, match_view
from .places import Place, place_in

_MOST_DEALS_COPIED = 50


@require_POST
@match_view
def play_on(request: HttpRequest, source: Source) -> HttpResponse:
    if not source.replay.deal_count:
        return redirect("match", source.key)
    place, level = place_in(request.GET, source), request.POST.get("level", "")
    if obstacle := _obstacle_to_playing_on(source, place):
        messages.error(request, obstacle)
        return redirect("match", source.key)
    record, level = source.replay.up_to(place.deal, place.move), level if level in BOT_LEVELS else "normal"
    room = play_bots(request, lambda user: actions.play_on(user, record, place.seat, level, source.key))
    return redirect(room) if room else redirect("match", source.key)


def _obstacle_to_playing_on(source: Source, place: Place) -> str:
    if source.match and source.match.sealed:
        return _("Other tables are still playing these cards. It opens when the round has ended.")
    if source.replay.position(place.deal, place.move).status != "in_progress":
        return _("The match is over at this point. Step back to play on from earlier.")
    if place.deal > _MOST_DEALS_COPIED:
        return _("You can play on from the first %d deals only.") % _MOST_DEALS_COPIED
    return ""


def origin_of(request: HttpRequest, source: Source) -> tuple[str, str, Place] | None:
    """The original's key, and the address and name of the position, for someone who may have that key."""
    if not (source.match and source.match.origin):
        return None
    key, deal, move = source.match.origin
    if original := Match.objects.filter(key=key).first():
        had_it = original.public or original.players.filter(user_id=request.user.pk or 0).exists()
        is_open = (had_it or source.my_seat is not None) and may_open(original, request.user.pk)
    else:
        is_open = source.my_seat is not None and Upload.objects.filter(key=key).exists()
    place = Place(deal, move, source.my_seat or 0)
    return (key, place.address(key), place) if is_open else None
