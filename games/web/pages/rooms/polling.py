"""The live table over plain HTTP, for networks that block WebSockets and for the moments between sockets."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from accounts.models import SiteSettings
from games.table import Refused, Table
from games.table.clock import presence
from games.table.store import loading
from games.web import limits
from games.web.screen.frames import Feed, frame
from games.web.screen.notices import notice_for
from games.web.screen.viewing import Viewer
from games.web.socket import actions
from games.web.socket.questions import QUESTIONS
from games.web.socket.requests import Request
from games.web.wording import page_language

from .room_access import room_view


@require_GET
@room_view
def poll(request: HttpRequest, table: Table) -> HttpResponse:
    if request.user.pk and table.member(request.user.pk):
        table = presence.arrive(table.room.pk, request.user.pk)
    return _respond(request, table, notice=notice_for(table, page_language(), SiteSettings.current().notice))


@require_POST
@room_view
def act(request: HttpRequest, table: Table) -> HttpResponse:
    user_id = request.user.pk
    if user_id is None or table.member(user_id) is None:
        return _respond(request, table)
    try:
        asked = Request(request.body.decode(errors="replace"), user_id)
    except Refused as refusal:
        return _respond(request, table, reply={"error": str(refusal)})
    if not limits.POSTED_ACTIONS.allows(user_id):
        return _respond(request, table, reply={"id": asked.id, "error": _("Too many taps. Wait a moment.")})
    if asked.action in QUESTIONS:
        return _respond(request, table, reply=actions.answer(table, asked))
    reply = actions.command(table.room.pk, asked)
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
