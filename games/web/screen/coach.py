"""What the page needs to know of the coach, while it is on."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext

from games import actions, engine
from games.models import Room
from games.table import Table, coaching
from games.web.advice_wording import words_of_advice
from games.web.wording import play_name

from .viewing import Viewer


def coach_state(table: Table, viewer: Viewer, is_my_turn: bool) -> dict[str, Any]:
    state: dict[str, Any] = {"undo": coaching.turn_to_undo(table, table.view_for(viewer.user_id))}
    if is_my_turn and table.room.coach == Room.Coach.ADVISING:
        with translation.override(viewer.language):
            state |= _advice(table, viewer.user_id)
    return state


def _advice(table: Table, user_id: int) -> dict[str, str]:
    hints = actions.Hint().answer(table, user_id)
    view, best = hints.view, hints.advice[0]
    words = words_of_advice(best, view)
    if best.cards:
        play = play_name(engine.read_play(view.rules, best.cards, view.to_beat))
        words = gettext("%(play)s. %(reason)s") % {"play": play, "reason": words}
    return {"cards": engine.format_cards(best.cards), "words": words}
