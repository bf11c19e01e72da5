"""All that one viewer's page shows of a room: HTML for each slot, and a little state for the scripts."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_lazy

from games.bots import picking
from games.engine import Rules, View, format_cards
from games.models import Match, Seat, Vote
from games.models.chat import PHRASES
from games.table import Table, deadlines, votes
from games.table.state import Line
from games.web.voice import call_for_phrase
from games.web.wording import MODE_NAMES

from . import felt, fragments
from .card_markup import Parts
from .coach import coach_state
from .overlays import Menu, banner, menu_actions, sheet, sheet_footer
from .viewing import Viewer, is_in_line, milliseconds, sitters_of
from .waiting import waiting_room

SLOTS = (
    *felt.SLOTS,
    "waiting",
    "info",
    "cue",
    "controls",
    "banner",
    "sheet",
    "sheet-footer",
    "menu-actions",
    "chat-log",
)
_EMPTY: Parts = dict.fromkeys(SLOTS, "")
_TIMEOUT = Match.Due.TIMEOUT.value
_NEWS = {
    "timeout": gettext_lazy("%(name)s ran out of time"),
    "refused": gettext_lazy("%(name)s said no"),
    "withdrawn": gettext_lazy("%(name)s took the request back"),
    "lapsed": gettext_lazy("Not everyone agreed in time"),
    "drew": gettext_lazy("%(name)s drew the partners."),
    "knocks": gettext_lazy("%(name)s is waiting for a steward, on the club's page."),
}


class Screen(NamedTuple):
    parts: Parts
    state: dict[str, Any]

    def for_page(self) -> dict[str, SafeString]:
        return {slot.replace("-", "_"): SafeString(html) for slot, html in self.parts.items()}


class _Scene:
    """What all viewers of one revision share, in one language. It saves a tenth of a move's CPU."""

    def __init__(self, table: Table, view: View, language: str) -> None:
        match, room = table.live.match, table.room
        self.felt = felt.Felt(view, sitters_of(table), language, room.show_counts)
        self.stopped = table.playing and deadlines.clocks_stopped(table)
        self.menu = Menu.of(table)
        self.info = _info(
            view.deal_number, view.rules, match.rated, match.coached, tuple(room.series), language
        )
        # The controls of someone who waits, and the sheet's footer, for each kind of viewer.
        self.waits: dict[object, str] = {}
        self.footers: dict[object, str] = {}
        self.state = {
            "screen": "table",
            "players": view.rules.players,
            "deal": f"{match.pk}:{match.deal_number}",
            "version": table.turn,
            "deadline": milliseconds(match.due_at) if match.due_at and match.due == _TIMEOUT else None,
            "seconds": deadlines.turn_seconds(table),
            "undos": match.undos,
            "playing": table.playing,
            "knocking": bool(room.knocking),
            "news": _news(*room.news, language) if room.news else None,
        }


def screen_for(table: Table, viewer: Viewer) -> Screen:
    seat = table.seat_of(viewer.user_id)
    screen = Screen(_EMPTY.copy(), {"chat": table.room.chat, "counter": table.room.card_counter})
    if table.playing or _looks_at_result(table, seat):
        _draw_table(screen, table, viewer, seat)
    else:
        screen.parts["waiting"] = waiting_room(table, viewer, seat)
        screen.state.update(screen="waiting", mine=False, deadline=None)
    if table.room.chat:
        screen.parts["chat-log"] = _chat_log(table.chat, viewer)
    return screen


def _looks_at_result(table: Table, seat: Seat | None) -> bool:
    if table.match is None or not table.policy.plays_again:
        return table.match is not None
    return seat.at_result if seat else all(other.at_result for other in table.holders)


def _draw_table(screen: Screen, table: Table, viewer: Viewer, seat: Seat | None) -> None:
    (parts, state), language, view = screen, viewer.language, table.view_for(viewer.user_id)
    scene = table.memo.get(language) or table.memo.setdefault(language, _Scene(table, view, language))
    names = scene.felt.names
    mine = seat is not None and view.to_move == seat.index and not seat.autoplay and not scene.stopped
    stuck = mine and view.must_pass
    parts["info"] = scene.info
    parts.update(scene.felt.parts_for(view))
    autoplay, in_line = seat and seat.autoplay, None if seat else is_in_line(table, viewer)
    if not mine and (autoplay, in_line) not in scene.waits:
        scene.waits[autoplay, in_line] = _not_my_turn(table, view, seat, in_line, scene, language)
    parts["controls"] = _my_turn(view, stuck, language) if mine else scene.waits[autoplay, in_line]
    if mine or view.to_move is None:
        parts["cue"] = fragments.cached(
            "table/cue.html", language, mine=mine, leads=view.to_beat is None, playing=table.playing
        )
    parts["menu-actions"] = menu_actions(
        scene.menu, seat.index if seat else None, bool(autoplay), names, language
    )
    if table.vote or table.live.match.paused:
        parts["banner"] = banner(table, seat, names, language)
    parts["sheet"] = sheet(table, view, names, language)
    if view.to_move is None:
        role = (seat.ready, table.policy.may_host(seat.user_id)) if seat else in_line
        if role not in scene.footers:
            scene.footers[role] = sheet_footer(table, seat, in_line, names, language)
        parts["sheet-footer"] = scene.footers[role]
    state.update(scene.state)
    state["turn"] = None if view.to_move is None else felt.position_of(view, view.to_move)
    state["watching"] = seat is None
    state["warning"] = _has_abandoned(language) if seat and seat.abandoned_at and scene.menu.rated else ""
    state["mine"], state["stuck"], state["effects"] = mine, stuck, scene.felt.effects_for(view)
    state["picks"] = _picks(view) if mine and not stuck else None
    state["coach"] = coach_state(table, viewer, mine) if table.room.coach and seat and table.playing else None
    state["asks"] = _place_of_banner(table, scene.stopped) if parts["banner"] else ""


def _place_of_banner(table: Table, stopped: bool) -> str:
    """Agreeing to dissolve can't be undone, so its buttons never lie where those of a turn did."""
    if not stopped:
        return "beside"
    return "above" if table.vote and table.vote.kind == Vote.Kind.DISSOLVE else "instead"


def _picks(view: View) -> dict[str, Any] | None:
    """Sent with the turn, so that a tap on a card needs no answer from the server."""
    if (picks := picking.tap_help(view)) is None:
        return None
    answers = {str(card): format_cards(cards) for card, cards in picks.answers.items()}
    return {**picks._asdict(), "answers": answers}


@lru_cache(maxsize=4096)
def _info(deal: int, rules: Rules, rated: bool, coached: bool, series: tuple[int, ...], language: str) -> str:
    mode = MODE_NAMES[rules.mode]
    return fragments.render(
        "table/info.html",
        language,
        deal=deal,
        mode=mode,
        rules=rules,
        rated=rated,
        coached=coached,
        series=series,
    )


@lru_cache(maxsize=4096)
def _news(revision: int, kind: str, name: str, language: str) -> tuple[int, str]:
    with translation.override(language):
        return revision, _NEWS[kind] % {"name": name}


@lru_cache
def _has_abandoned(language: str) -> str:
    with translation.override(language):
        return gettext("You were away for 5 minutes of play, so your side ranks last in this match.")


def _my_turn(view: View, stuck: bool, language: str) -> str:
    return fragments.cached("table/my_turn.html", language, stuck=stuck, may_pass=view.may_pass)


def _not_my_turn(
    table: Table, view: View, seat: Seat | None, in_line: bool | None, scene: _Scene, language: str
) -> str:
    mover = table.seat_at(view.to_move)
    is_held_up = seat and not scene.stopped and votes.can_vote_autoplay(table, mover)
    return fragments.cached(
        "table/not_my_turn.html",
        language,
        autoplay=bool(seat and seat.autoplay),
        watching=seat is None,
        in_line=in_line,
        stopped=scene.stopped,
        mover=scene.felt.badge_names[mover.index] if mover else "",
        held_up_by=view.to_move if is_held_up else None,
    )


def _chat_log(chat: tuple[Line, ...], viewer: Viewer) -> str:
    return "".join([_chat_line(line, line.user_id == viewer.user_id, viewer.language) for line in chat])


@lru_cache(maxsize=16384)
def _chat_line(line: Line, is_mine: bool, language: str) -> str:
    text = line.text or PHRASES[line.phrase]
    call = line.phrase and call_for_phrase(line.phrase)
    return fragments.render("room/chat_line.html", language, line=line, text=text, call=call, is_mine=is_mine)
