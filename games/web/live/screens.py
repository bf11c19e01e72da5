"""All that one viewer's page shows of a room: HTML for each slot, and a little state for the scripts."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy

from games.engine import Rules, View, playable
from games.models import Match, Seat
from games.models.chat import PHRASES
from games.table import Table, deadlines, votes
from games.table.state import Line
from games.web import felt, fragments
from games.web.wording import MODE_NAMES

from .overlays import banner, menu_actions, sheet, sheet_footer
from .viewing import Viewer, milliseconds, sitters_of, view_for
from .waiting import waiting_room

SLOTS = (
    *felt.SLOTS,
    "waiting",
    "info",
    "controls",
    "banner",
    "sheet",
    "sheet-footer",
    "menu-actions",
    "chat-log",
)
_NEWS = {
    "timeout": gettext_lazy("%(name)s ran out of time"),
    "refused": gettext_lazy("%(name)s said no, so play goes on"),
    "lapsed": gettext_lazy("Not everyone agreed in time, so play goes on"),
}


class Screen(NamedTuple):
    parts: dict[str, str]
    state: dict[str, Any]

    def for_page(self) -> dict[str, SafeString]:
        return {slot.replace("-", "_"): SafeString(html) for slot, html in self.parts.items()}


def screen_for(table: Table, viewer: Viewer) -> Screen:
    seat = table.seat_of(viewer.user_id)
    screen = Screen(dict.fromkeys(SLOTS, ""), {"chat": table.room.chat, "counter": table.room.card_counter})
    if table.playing or _looks_at_result(table, seat):
        _draw_table(screen, table, viewer, seat)
    else:
        screen.parts["waiting"] = waiting_room(table, viewer, seat)
        screen.state.update(screen="waiting", mine=False, deadline=None)
    if table.room.chat:
        screen.parts["chat-log"] = _chat_log(table.chat, viewer)
    return screen


def _looks_at_result(table: Table, seat: Seat | None) -> bool:
    if table.match is None or table.room.arranged:
        return table.match is not None
    return seat.at_result if seat else all(other.at_result for other in table.people)


def _draw_table(screen: Screen, table: Table, viewer: Viewer, seat: Seat | None) -> None:
    match, room, language = table.live()[0], table.room, viewer.language
    view, sitters = view_for(table, viewer.user_id), sitters_of(table)
    names = felt.names_of(sitters, language)
    stopped = table.playing and deadlines.clocks_stopped(table)
    mine = seat is not None and view.to_move == seat.index and not seat.autoplay and not stopped
    stuck = mine and not any(playable(view.rules, view.hand, view.table))
    parts = screen.parts
    parts.update(felt.felt_parts(view, sitters, language, room.show_counts))
    parts["info"] = _info(view.deal_number, view.rules, match.rated, tuple(room.series), language)
    parts["controls"] = _controls(table, view, seat, mine, stuck, stopped, language)
    parts["menu-actions"] = menu_actions(table, viewer, seat, names)
    if table.vote or match.paused:
        parts["banner"] = banner(table, seat, names, language)
    if view.to_move is None:
        parts["sheet"] = sheet(table, view, names, language)
        parts["sheet-footer"] = sheet_footer(table, seat, language)
    screen.state.update(
        screen="table",
        players=view.rules.players,
        deal=f"{match.pk}:{match.deal_number}",
        version=table.turn,
        turn=None if view.to_move is None else felt.position_of(view, view.to_move),
        mine=mine,
        stuck=stuck,
        deadline=milliseconds(match.due_at) if match.due_at and match.due == Match.Due.TIMEOUT else None,
        seconds=match.turn_seconds,
        news=_news(*room.news, language) if room.news else None,
        effects=felt.last_move_effects(view, language),
    )


@lru_cache(maxsize=4096)
def _info(deal: int, rules: Rules, rated: bool, series: tuple[int, ...], language: str) -> str:
    mode = MODE_NAMES[rules.mode]
    return fragments.render(
        "table/info.html", language, deal=deal, mode=mode, rules=rules, rated=rated, series=series
    )


@lru_cache(maxsize=4096)
def _news(revision: int, kind: str, name: str, language: str) -> tuple[int, str]:
    with translation.override(language):
        return revision, _NEWS[kind] % {"name": name}


def _controls(
    table: Table,
    view: View,
    seat: Seat | None,
    mine: bool,
    stuck: bool,
    stopped: bool,
    language: str,
) -> str:
    if mine:
        may_pass = view.table is not None and not view.rules.must_beat
        return fragments.cached(
            "table/my_turn.html", language, stuck=stuck, may_pass=may_pass, leads=view.table is None
        )
    mover = table.seat_at(view.to_move)
    return fragments.cached(
        "table/not_my_turn.html",
        language,
        autoplay=bool(seat and seat.autoplay),
        watching=seat is None,
        stopped=stopped,
        mover=felt.names_of(sitters_of(table), language)[mover.index] if mover else "",
        held_up_by=view.to_move if seat and not stopped and votes.can_vote_autoplay(table, mover) else None,
    )


def _chat_log(chat: tuple[Line, ...], viewer: Viewer) -> str:
    return "".join([_chat_line(line, line.user_id == viewer.user_id, viewer.language) for line in chat])


@lru_cache(maxsize=16384)
def _chat_line(line: Line, is_mine: bool, language: str) -> str:
    text = line.text or PHRASES[line.phrase]
    return fragments.render("room/chat_line.html", language, line=line, text=text, is_mine=is_mine)
