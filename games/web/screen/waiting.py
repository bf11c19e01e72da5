from django.utils import translation

from games.actions.hosting import obstacle_to_starting
from games.actions.seating import obstacle_to_sitting
from games.models import Seat
from games.models.occupant import BOT_LEVELS
from games.models.options import ROOM_OPTIONS
from games.table import Table
from games.web.refusal_wording import words_for
from games.web.rule_wording import option_chips, option_setting

from . import fragments
from .viewing import Viewer, is_in_line, spectators_of, tally_of, watchers_of


def waiting_room(table: Table, viewer: Viewer, me: Seat | None) -> str:
    room, policy = table.room, table.policy
    return fragments.render(
        "room/gathering.html" if policy.runs_itself else "room/waiting.html",
        room=room,
        table=table,
        me=me,
        is_host=me is not None and policy.may_host(viewer.user_id),
        may_arrange=me is not None and policy.may_arrange(viewer.user_id),
        removable=[seat for seat in table.seats if me and seat != me and policy.may_remove(me.user_id, seat)],
        places=[(index, table.seat_at(index)) for index in range(table.size)],
        in_line=is_in_line(table, viewer),
        awaited=[seat.name for seat in table.holders if seat.is_away or not seat.ready],
        chips=option_chips(room.options),
        changes=[option_setting(name, room.options[name]) for name in room.changed_options],
        obstacle=words_for(obstacle_to_starting(table)),
        no_seat=words_for(obstacle_to_sitting(table, viewer.user_id)),
        swap_option=translation.gettext(ROOM_OPTIONS["pick_seats"].label),
        levels=BOT_LEVELS,
        watchers=watchers_of(table),
        spectators=spectators_of(table),
        tally=tally_of(table),
    )
