"""The live table over plain HTTP, for networks that block WebSockets and for the moments between sockets."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from accounts.models import SiteSettings
from accounts.phones import phone_of
from games import limits
from games.clubs import claims
from games.table import Code, Refused, Table
from games.table.clock import presence
from games.table.store import loading
from games.web import protocol
from games.web.screen.frames import Feed, frame
from games.web.screen.notices import notice_for
from games.web.screen.viewing import Viewer
from games.web.socket import lanes
from games.web.socket.holding import stay_of
from games.web.wording import page_language

from .room_access import room_view


@lanes.served_by(lanes.TAPS, lanes.MOST_AHEAD_OF_A_POLL)
@require_GET
@room_view
def poll(request: HttpRequest, table: Table) -> HttpResponse:
    if request.user.pk and table.member(request.user.pk):
        table = presence.arrive(table.room.pk, request.user.pk)
    notice, login = notice_for(table, page_language(), SiteSettings.current().notice), phone_of(request).login
    return _respond(request, table, notice=notice, asked=bool(login and claims.show_to(login)))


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
