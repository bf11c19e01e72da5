"""A room between matches."""

from django.utils.translation import gettext

from dtz_site.common import fragments
from games.models import Call, Seat
from games.models.occupant import BOT_LEVELS
from games.models.options import ROOM_OPTIONS
from games.refusals import words_for
from games.table import Table, calls
from games.table.actions.hosting import obstacle_to_starting
from games.table.actions.seating import obstacle_to_sitting
from games.words import option_chips, option_setting, shortfall

from . import company
from .overlays import Viewer, milliseconds, spectators_of, tally_of, watchers_of


def waiting_room(table: Table, viewer: Viewer, me: Seat | None) -> str:
    room, policy, visitor = table.room, table.policy, table.visitor(viewer.user_id)
    return fragments.render(
        "room/hostless.html" if policy.runs_itself else "room/waiting.html",
        room=room,
        table=table,
        me=me,
        is_host=me is not None and policy.may_host(viewer.user_id),
        may_arrange=me is not None and policy.may_arrange(viewer.user_id),
        removable=[seat for seat in table.seats if me and seat != me and policy.may_remove(me.user_id, seat)],
        places=[(index, table.seat_at(index)) for index in range(table.size)],
        watching=visitor and company.watching(table, visitor),
        line=company.line_of(table),
        **(_calling(table) if calls.wants_players(table) and table.holders else {}),
        awaited=[seat.name for seat in table.holders if seat.is_away or not seat.ready],
        chips=option_chips(room.options),
        changes=[option_setting(name, room.options[name]) for name in room.changed_options],
        obstacle=words_for(obstacle_to_starting(table)),
        no_seat=words_for(obstacle_to_sitting(table, viewer.user_id)),
        swap_option=gettext(ROOM_OPTIONS["pick_seats"].label),
        levels=BOT_LEVELS,
        watchers=watchers_of(table),
        spectators=spectators_of(table),
        tally=tally_of(table),
    )


def _calling(table: Table) -> dict[str, object]:
    names = [seat.name for seat in table.holders]
    facts = {"names": gettext(", ").join(names), "shortfall": shortfall(len(names), table.size)}
    return {
        "call_words": gettext("打筒子! At the table: %(names)s. %(shortfall)s. Tap to take a seat:") % facts,
        "answered": [
            (call, call.answer == Call.Answer.LATER and milliseconds(call.rings_at))
            for call in table.calls
            if call.answer
        ],
        "unanswered": [call.name for call in table.calls if not call.answer],
    }
