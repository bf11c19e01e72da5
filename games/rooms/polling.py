"""The live table over plain HTTP, for networks that block WebSockets and for the moments between sockets."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from accounts.models import SiteSettings
from dtz_site.common import lanes, limits
from dtz_site.common.fragments import page_language
from dtz_site.common.lanes import stay_of
from games.live import protocol
from games.live.screen.frames import Feed, frame, notice_for
from games.live.screen.overlays import Viewer
from games.refusals import Code, Refused
from games.table import Table
from games.table.clock import presence
from games.table.signals import phones_with_a_question
from games.table.store import loading

from .access import room_view


@lanes.served_by(lanes.TAPS, lanes.MOST_AHEAD_OF_A_POLL)
@require_GET
@room_view
def poll(request: HttpRequest, table: Table) -> HttpResponse:
    if request.user.pk and table.member(request.user.pk):
        table = presence.arrive(table.room.pk, request.user.pk)
    notice, key = (
        notice_for(table, page_language(), SiteSettings.current().notice),
        request.session.session_key,
    )
    return _respond(request, table, notice=notice, asked=bool(key and phones_with_a_question([key])))


@lanes.served_by(lanes.TAPS)
@require_POST
@room_view
def act(request: HttpRequest, table: Table) -> HttpResponse:
    user_id = request.user.pk
    if user_id is None or table.member(user_id) is None:
        return _respond(request, table)
    stay = stay_of(request)
    message = protocol.read(request.body.decode(errors="replace"), stay.arrived_at)
    if not (stay.is_repeat or limits.POSTED_ACTIONS.allows(user_id)):
        message = message._replace(request=Refused(Code.TOO_FAST))
    reply = protocol.respond(message, table, user_id)
    return _respond(request, loading.current(table.room.pk), reply=reply)


def _respond(request: HttpRequest, table: Table, **header: object) -> HttpResponse:
    """The whole screen, unless the page has this revision already."""
    user_id, revision = request.user.pk, table.room.revision
    if user_id is None or table.member(user_id) is None:
        text = frame({"gone": True})
    elif request.GET.get("revision") == str(revision):
        text = frame({"revision": revision, **header})
    else:
        text = Feed(Viewer(user_id, page_language())).next_frame(table, **header)
    return HttpResponse(text, content_type="text/plain; charset=utf-8")
