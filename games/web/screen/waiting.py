from django.utils import translation

from games.actions.hosting import obstacle_to_starting
from games.actions.seating import obstacle_to_sitting
from games.models import Seat
from games.models.occupant import BOT_LEVELS
from games.table import Table
from games.web.refusal_wording import words_for
from games.web.rule_wording import OPTION_LABELS, option_chips, option_setting

from . import fragments
from .viewing import Viewer, spectators_of, tally_of, watchers_of


def waiting_room(table: Table, viewer: Viewer, me: Seat | None) -> str:
    room = table.room
    with translation.override(viewer.language):
        return fragments.render(
            "room/waiting.html",
            viewer.language,
            room=room,
            table=table,
            me=me,
            is_host=me is not None and table.policy.may_host(viewer.user_id),
            places=[(index, table.seat_at(index)) for index in range(table.size)],
            chips=option_chips(room.options),
            changes=[option_setting(name, room.options[name]) for name in room.changed_options],
            obstacle=words_for(obstacle_to_starting(table)),
            no_seat=words_for(obstacle_to_sitting(table, viewer.user_id)),
            swap_option=OPTION_LABELS["pick_seats"],
            levels=BOT_LEVELS,
            watchers=watchers_of(table),
            spectators=spectators_of(table),
            tally=tally_of(table),
        )
