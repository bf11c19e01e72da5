"""What a page may ask about its own hand. These change nothing and need no database."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from games import bots
from games.engine import IllegalMove, format_cards, read_play
from games.table import Table
from games.web import wording
from games.web.screen.viewing import view_for

from .requests import Request


def hint(table: Table, request: Request) -> dict[str, Any]:
    view = view_for(table, request.user_id)
    is_my_turn = view.seat is not None and view.seat == view.to_move
    return {
        "version": table.turn,
        "hints": [format_cards(cards) for cards in bots.hints(view)] if is_my_turn else [],
    }


def preview(table: Table, request: Request) -> dict[str, Any]:
    """The play button's label."""
    view, cards = view_for(table, request.user_id), request.cards()
    try:
        return {
            "legal": True,
            "label": _("Play · %s") % wording.play_name(read_play(view.rules, cards, view.to_beat)),
        }
    except IllegalMove as error:
        return {"legal": False, "label": wording.refusal(error, view, cards)}


QUESTIONS: dict[str, Callable[[Table, Request], dict[str, Any]]] = {"hint": hint, "preview": preview}
