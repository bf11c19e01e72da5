"""Sending and fetching voice messages, recordings and photos."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from accounts.phones import logged_in_user, phone_of
from dtz_site.common import lanes, limits
from dtz_site.common.http import next_page, posted_id
from games.models import Member, Photo, Recording, Speech
from games.refusals import Code, Refused, refusal_shown, refuse_if, words_for
from games.rooms.access import room_view
from games.table import Table, actions
from games.table.actions.chatting import SPEECH_KEPT, obstacle_to_chatting

from . import photos, recordings

if TYPE_CHECKING:
    from .sound import Sound

View = Callable[..., HttpResponse]


def _refusal_as_json(view: View) -> View:
    """For a script, which shows the words."""

    @wraps(view)
    def wrapper(*args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except Refused as refusal:
            return JsonResponse({"error": words_for(refusal), "code": refusal.code}, status=422)

    return wrapper


def _member_id(request: HttpRequest, table: Table) -> int:
    if request.user.pk is None or table.member(request.user.pk) is None:
        raise PermissionDenied
    return request.user.pk


def _own_user_id(request: HttpRequest) -> int:
    """Whoever has picked up a borrowed phone must not change her face or voice for good."""
    if (login := phone_of(request).login) and login.only_plays:
        raise Refused(Code.ONLY_BORROWED)
    return logged_in_user(request).pk


def _encoded(request: HttpRequest, most_seconds: int) -> "Sound":
    # Here, since NumPy would add to the start and the memory of every process.
    from . import sound

    if not limits.SOUNDS.allows(request.user.pk):
        raise Refused(Code.CHAT_TOO_FAST)
    return sound.encode(request.body, most_seconds)


def _mp3(content: bytes | memoryview) -> HttpResponse:
    return HttpResponse(bytes(content), "audio/mpeg")


@room_view
@_refusal_as_json
def talk(request: HttpRequest, table: Table) -> HttpResponse:
    """A page asks as the button is pressed, so that nobody speaks in vain, and posts as it is let go."""
    user_id = _member_id(request, table)
    refuse_if(obstacle_to_chatting(table, user_id))
    if request.method == "POST":
        actions.perform(table.room.pk, user_id, actions.Speak(*_encoded(request, limits.SPEECH_SECONDS)))
    return JsonResponse({})


@require_GET
@room_view
@_refusal_as_json
def speech(request: HttpRequest, table: Table, message_id: int) -> HttpResponse:
    lines = table.chat_for(_member_id(request, table)) if table.room.chat else ()
    if not any(line.id == message_id for line in lines):
        raise Http404
    found = Speech.objects.filter(message=message_id, message__at__gt=timezone.now() - SPEECH_KEPT).first()
    if found is None:
        raise Refused(Code.SPEECH_GONE)
    return _mp3(found.mp3)


@never_cache
def reported_speech(request: HttpRequest, message_id: int) -> HttpResponse:
    if not (request.user.is_staff and logged_in_user(request).has_perm("games.view_message")):
        raise PermissionDenied
    return _mp3(get_object_or_404(Speech, message=message_id, message__reported=True).mp3)


@require_GET
@room_view
def voices(request: HttpRequest, table: Table) -> HttpResponse:
    _member_id(request, table)
    return JsonResponse(
        {
            user_id: {name: reverse("table_voice", args=[table.room.number, pk]) for name, pk in own.items()}
            for user_id, own in recordings.by_person(table).items()
        }
    )


@require_GET
@room_view
def table_voice(request: HttpRequest, table: Table, recording_id: int) -> HttpResponse:
    _member_id(request, table)
    return _mp3(get_object_or_404(recordings.heard_at(table)[0], pk=recording_id).mp3)


@never_cache
@login_required
def my_voice(request: HttpRequest) -> HttpResponse:
    """A post lends her recordings to a club, or ends the loan."""
    user = logged_in_user(request)
    clubs = Member.objects.of(user.pk).current().select_related("club")
    if request.method == "POST":
        with refusal_shown(request):
            _own_user_id(request)
            for member in clubs.filter(pk=posted_id(request, "lend") or posted_id(request, "stop")):
                recordings.lend(member, on="lend" in request.POST)
                words = (
                    _("%s now has your voice.")
                    if "lend" in request.POST
                    else _("%s no longer has your voice.")
                )
                messages.success(request, words % member.club.name)
        return redirect(request.get_full_path())
    made = set(Recording.objects.filter(user=user).values_list("name", flat=True))
    context = {
        "calls": [(name, words, name in made) for name, words in recordings.CALLS.items()],
        "clubs": [(member, recordings.lender_to(member.club_id)) for member in clubs],
        "most_seconds": limits.CALL_SECONDS,
        "next": next_page(request),
    }
    return render(request, "media/my_voice.html", context)


@never_cache
@login_required
@_refusal_as_json
def my_recording(request: HttpRequest, name: str) -> HttpResponse:
    """GET plays it, POST records it, and DELETE deletes it."""
    if name not in recordings.CALLS:
        raise Http404
    if request.method not in ("POST", "DELETE"):
        return _mp3(get_object_or_404(Recording, user=request.user, name=name).mp3)
    user_id = _own_user_id(request)
    if request.method == "POST" and logged_in_user(request).is_muted:
        raise Refused(Code.MUTED)
    recordings.record(
        user_id, name, _encoded(request, limits.CALL_SECONDS).mp3 if request.method == "POST" else None
    )
    return JsonResponse({})


@require_GET
def photo(request: HttpRequest, key: str) -> HttpResponse:
    found = Photo.objects.filter(key=key, user__is_active=True).first()
    if found is None or request.user.pk is None or not photos.may_see(logged_in_user(request), found.user_id):
        raise Http404
    return HttpResponse(bytes(found.jpeg), "image/jpeg", headers={"Cache-Control": "private, max-age=86400"})


@lanes.served_by(lanes.PHOTOS)
@require_POST
@login_required
def my_photo(request: HttpRequest) -> HttpResponse:
    with refusal_shown(request):
        user_id = _own_user_id(request)
        if "remove" in request.POST:
            photos.remove(user_id)
        else:
            photos.keep(user_id, _squared(request))
        return redirect(reverse("profile", fragment="photo"))
    return redirect("profile")


def _squared(request: HttpRequest) -> bytes:
    # As for sound.
    from . import picture

    if (file := request.FILES.get("photo")) is None:
        raise Refused(Code.NOT_A_PHOTO)
    if not limits.PHOTOS.allows(request.user.pk):
        raise Refused(Code.TOO_MANY_TRIES)
    return picture.squared(file)
