"""The lobby, and the manifests that put it or a club on a phone's home screen."""

import re
import time
import unicodedata

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import NewcomerForm
from accounts.models import SiteSettings, User
from accounts.phones import phone_of
from dtz_site.common import fragments, lanes
from dtz_site.common.fragments import page_language
from games.clubs import glances, news
from games.competitions import organising
from games.engine import MODES
from games.models import Club, Preferences, Room, ScoreSheet
from games.models.options import STANDARD
from games.ratings import ladder
from games.rooms import listing
from games.rooms import listing as queries
from games.rooms.access import play_bots
from games.rooms.listing import Wanted
from games.table import actions
from games.words import MODE_NAMES, option_chips

_LIST_SECONDS = 2
_PRACTICE_LEVEL = "beginner"
_MOST_PASTED = 500
_ICON_SIZES = (192, 512)


@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    number, wanted = _room_number_in(request.GET.get("number", "")), _wanted(request.GET)
    if number:
        return redirect("room", number)
    context = {
        "bad_number": "number" in request.GET,
        **_my_clubs(request.user.pk),
        "my_rooms": queries.rooms_of(request.user.pk) if request.user.pk else [],
        "my_sheets": ScoreSheet.objects.of(request.user.pk).under_way(),
        "competitions": organising.listed(),
        "rank": ladder.rank_of(request.user.pk),
        "modes": MODE_NAMES,
        "wanted": wanted,
        "room_list": _room_list(wanted),
    }
    return render(request, "lobby/lobby.html", context)


@lanes.served_by(lanes.PAGES, lanes.MOST_AHEAD_OF_A_POLL)
@never_cache
def club_cards(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/clubs.html", _my_clubs(request.user.pk))


def _my_clubs(user_id: int | None) -> dict[str, object]:
    if user_id is None:
        return {}
    return {"version": news.clubs_versions([user_id])[user_id], "my_clubs": glances.glances(user_id)}


def _room_number_in(text: str) -> str:
    """Typed, or pasted with a link or with the words around it. Empty unless it is plain which is meant."""
    text = unicodedata.normalize("NFKC", text[:_MOST_PASTED])
    linked = re.findall(r"/r/([0-9]{6})(?![0-9])", text)
    # Outside any link, whose keys are full of digits. A number may be spaced out, as it is read aloud.
    words = re.sub(r"https?://\S+", " ", text)
    spelt = re.findall(r"(?<![0-9])(?<![0-9] )(?:[0-9][ -]?){5}[0-9](?![0-9])", words)
    numbers = linked or [re.sub("[ -]", "", number) for number in spelt]
    return numbers[0] if len(set(numbers)) == 1 else ""


@lanes.served_by(lanes.PAGES, lanes.MOST_AHEAD_OF_A_POLL)
def room_list(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_room_list(_wanted(request.GET)))


def _room_list(wanted: Wanted) -> str:
    return _room_list_at(page_language(), wanted, int(time.monotonic() // _LIST_SECONDS))


@fragments.cached(64)
def _room_list_at(wanted: Wanted, period: int) -> str:
    """Built once for everyone who is opening the lobby in the same couple of seconds."""
    rooms = [(room, option_chips({**room.options, "public": False})) for room in queries.public_rooms(wanted)]
    return fragments.render("lobby/room_list.html", rooms=rooms, filtered=any(wanted))


def _wanted(query: QueryDict) -> Wanted:
    mode, players = query.get("mode", ""), query.get("players", "")
    return Wanted(
        mode if mode in MODES else "", int(players) if players in ("2", "3", "4") else None, "free" in query
    )


@require_POST
def quick_join(request: HttpRequest) -> HttpResponse:
    wanted, form = _wanted(request.POST), NewcomerForm(request, {})
    if form.is_valid():
        room = listing.quick_join(form.player(), wanted, phone_of(request).earlier_user_ids)
    else:
        # The invitation asks a newcomer for a nickname.
        room = next(iter(queries.public_rooms(wanted._replace(free_only=True))), None)
    if room:
        return redirect(room)
    if wanted.mode or wanted.players:
        advice = _("No public room of that kind has a free seat just now. Try other choices, or make one.")
    else:
        advice = _("No public room has a free seat just now. Make one, or tap “Play now” to meet the bots.")
    messages.info(request, advice)
    chosen = {"mode": wanted.mode, "players": wanted.players, "free": wanted.free_only and "on"}
    return redirect(reverse("lobby", query={name: value for name, value in chosen.items() if value}))


@require_POST
def play_now(request: HttpRequest) -> HttpResponse:
    """By her last rules: at a public table that is waiting for her, or else for her rank."""

    def seat(user: User) -> Room:
        if under_way := _ladder_match_of(user.pk):
            return under_way
        options, level = {**STANDARD, **Preferences.of(user.pk).last_room}, request.POST.get("level", "")
        if level in ladder.BOT_POINTS:
            return actions.play_alone(user, options, level)
        wanted = Wanted(options["mode"], options["players"])
        public = listing.quick_join(user, wanted, phone_of(request).earlier_user_ids)
        return public or actions.play_alone(user, options, ladder.rank_of(user.pk).level)

    return redirect(play_bots(request, seat) or "lobby")


def _ladder_match_of(user_id: int) -> Room | None:
    return listing.rooms_of(user_id).filter(purpose=Room.Purpose.LADDER, fault="").first()


@require_POST
def practice(request: HttpRequest) -> HttpResponse:
    coach = bool(request.POST.get("coach"))
    room = play_bots(request, lambda user: actions.practise(user, STANDARD, _PRACTICE_LEVEL, coach))
    return redirect(room or "lobby")


def site_manifest(request: HttpRequest) -> HttpResponse:
    return _manifest(SiteSettings.current().name or "打筒子", reverse("lobby"), identity="/")


def club_manifest(request: HttpRequest, key: str) -> HttpResponse:
    """Browsers ask for it without cookies. It holds no more than the link's own page."""
    club = get_object_or_404(Club, key=key)
    return _manifest(club.name, club.get_absolute_url(), identity=f"/clubs/{club.pk}")


def _manifest(name: str, start: str, identity: str) -> HttpResponse:
    manifest = {
        "id": identity,
        "name": name,
        "short_name": name,
        "start_url": start,
        "scope": "/",
        # A standalone app on an iPhone has cookies of its own, and a guest is nothing but a cookie.
        # From iOS 26 only its owner can choose, so the pages say how.
        "display": "minimal-ui",
        "theme_color": "#0d3d2d",
        "background_color": "#f7f2e6",
        "icons": [
            {
                "src": static(f"icon-{size}.png"),
                "sizes": f"{size}x{size}",
                "type": "image/png",
                "purpose": purpose,
            }
            for size in _ICON_SIZES
            for purpose in ("any", "maskable")
        ],
    }
    return JsonResponse(manifest, content_type="application/manifest+json")
