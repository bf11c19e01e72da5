"""All that one viewer's page shows of a room: HTML for each slot, and a little state for the scripts."""

from typing import Any, NamedTuple

from django.utils import translation
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_lazy

from dtz_site.common import fragments
from dtz_site.common.fragments import cached
from games.engine import View
from games.live.voice import call_for_phrase
from games.models import Match, Room, Seat, Vote
from games.models.room import PHRASES, THINGS
from games.table import Table, actions, coaching, deadlines, votes
from games.table.state import Line
from games.teacher.words import move_name

from . import company, felt
from .card_markup import Parts, counter_markup
from .overlays import (
    Menu,
    Viewer,
    banner,
    menu_actions,
    milliseconds,
    sheet,
    sheet_footer,
    sitters_of,
)
from .turn_help import NO_HELP, hint_of, turn_help
from .waiting_room import waiting_room

SLOTS = (
    *felt.SLOTS,
    "waiting",
    "info",
    "counter",
    "cue",
    "controls",
    "banner",
    "sheet",
    "sheet-footer",
    "menu-actions",
    "company",
    "chat-log",
)
_EMPTY: Parts = dict.fromkeys(SLOTS, "")
_TIMEOUT = Match.Due.TIMEOUT.value
_NEWS = {
    "timeout": gettext_lazy("%(name)s ran out of time"),
    "refused": gettext_lazy("%(name)s said no"),
    "withdrawn": gettext_lazy("%(name)s took the request back"),
    "lapsed": gettext_lazy("Not everyone agreed in time"),
    "weaker_bot": gettext_lazy("The server is busy, so a weaker bot made that move."),
    "drew": gettext_lazy("%(name)s drew the partners."),
    "stands_in": gettext_lazy("%(name)s has taken over a seat."),
    "wants_back": gettext_lazy("%(name)s is coming back to their seat."),
    "returned": gettext_lazy("%(name)s is back in their seat."),
    "looks": gettext_lazy("%(name)s is looking at a player's hand."),
    "in_line": gettext_lazy("%(name)s is waiting to play."),
    "latecomer": gettext_lazy(
        "%(name)s asks to join, and is waiting for the organiser on the competition's page."
    ),
    "knocks": gettext_lazy("%(name)s is waiting for a steward, on the club's page."),
}


class Screen(NamedTuple):
    parts: Parts
    state: dict[str, Any]

    def for_page(self) -> dict[str, SafeString]:
        return {slot.replace("-", "_"): SafeString(html) for slot, html in self.parts.items()}


class _Scene:
    """What all viewers of one revision share, in one language."""

    def __init__(self, table: Table, view: View, language: str) -> None:
        match, room = table.live.match, table.room
        self.felt = felt.Felt(view, sitters_of(table), language, room.show_counts)
        self.stopped = table.playing and deadlines.clocks_stopped(table)
        self.menu = Menu.of(table)
        self.line = company.line_of(table) if table.visitors else ()
        self.info = fragments.template(
            language,
            "table/info.html",
            deal=view.deal_number,
            rules=view.rules,
            rated=match.rated,
            coached=match.coached,
            purpose=room.purpose,
            series=tuple(room.series),
        )
        self.state = {
            "screen": "table",
            "players": view.rules.players,
            "deal": table.deal,
            "version": table.turn,
            "deadline": milliseconds(match.due_at) if match.due_at and match.due == _TIMEOUT else None,
            "seconds": deadlines.turn_seconds(table),
            "undos": match.undos,
            "playing": table.playing,
            "knocking": bool(room.knocking),
            "news": _news(language, *room.news) if room.news else None,
        }


def screen_for(table: Table, viewer: Viewer) -> Screen:
    room, seat = table.room, table.seat_of(viewer.user_id)
    screen = Screen(
        _EMPTY.copy(), {"chat": room.chat, "counter": room.card_counter, "voices": room.voices_version}
    )
    if table.playing or _looks_at_result(table, viewer, seat):
        _draw_table(screen, table, viewer, seat)
    else:
        with translation.override(viewer.language):
            screen.parts["waiting"] = waiting_room(table, viewer, seat)
        screen.state.update(screen="waiting", mine=False, deadline=None)
    if table.room.chat:
        screen.parts["chat-log"] = _chat_log(table, viewer)
    return screen


def _looks_at_result(table: Table, viewer: Viewer, seat: Seat | None) -> bool:
    if table.match is None or not table.policy.plays_again:
        return table.match is not None
    if seat:
        return seat.at_result
    # Someone who has just made way has her own result to read.
    return (any if table.has_played(viewer.user_id) else all)(other.at_result for other in table.holders)


def _draw_table(screen: Screen, table: Table, viewer: Viewer, seat: Seat | None) -> None:
    (parts, state), language, view = screen, viewer.language, table.view_shown_to(viewer.user_id)
    scene = table.memo.get(language) or table.memo.setdefault(language, _Scene(table, view, language))
    names, autoplay = scene.felt.names, bool(seat and seat.autoplay)
    mine = seat is not None and view.is_my_turn and not autoplay and not scene.stopped
    stuck, visitor = mine and view.must_pass, None if seat else table.visitor(viewer.user_id)
    watching = company.watching(table, visitor) if visitor else None
    if table.playing and table.visitors:
        parts["company"] = fragments.template(
            language,
            "table/company.html",
            line=scene.line,
            watching=watching,
            watchers=company.watchers_for(table, seat) if seat else (),
        )

    parts.update(scene.felt.parts_for(view), info=scene.info)
    parts["menu-actions"] = menu_actions(
        language, scene.menu, seat.index if seat else None, autoplay, names.whole
    )
    if mine:
        parts["controls"] = fragments.template(
            language, "table/my_turn.html", stuck=stuck, may_pass=view.may_pass
        )
    else:
        parts["controls"] = _not_my_turn(table, view, seat, watching, scene)
    if mine or view.to_move is None:
        parts["cue"] = fragments.template(
            language, "table/cue.html", mine=mine, leads=view.to_beat is None, playing=table.playing
        )
    if table.vote or table.live.match.paused:
        with translation.override(language):
            parts["banner"] = banner(table, viewer.user_id, names)
    if view.to_move is None:
        parts["sheet"] = sheet(table, view, language)
        with translation.override(language):
            parts["sheet-footer"] = sheet_footer(table, seat, watching, names)

    state.update(scene.state)
    state["turn"] = None if view.to_move is None else felt.position_of(view, view.to_move)
    state["watching"] = view.seat is None
    state["warning"] = _has_abandoned(language) if seat and seat.abandoned_at and scene.menu.rated else ""
    state["mine"], state["stuck"], state["effects"] = mine, stuck, scene.felt.effects_for(view)
    state.update(turn_help(table, viewer.user_id, language) if mine and not stuck else NO_HELP)
    state["groups"] = seat.groups if seat and table.playing else None
    if table.room.card_counter and view.to_move is not None:
        parts["counter"] = counter_markup(language, view)
    state["coach"] = coach_state(table, viewer, mine) if table.room.coach and seat and table.playing else None
    state["asks"] = _place_of_banner(table, scene.stopped) if parts["banner"] else ""


def _place_of_banner(table: Table, stopped: bool) -> str:
    """Agreeing to dissolve can't be undone, so its buttons never lie where those of a turn did."""
    if not stopped:
        return "briefly" if table.vote and table.vote.kind == Vote.Kind.LOOK else "beside"
    return "above" if table.vote and table.vote.kind == Vote.Kind.DISSOLVE else "instead"


@cached(4096)
def _news(revision: int, kind: str, name: str) -> tuple[int, str]:
    return revision, _NEWS[kind] % {"name": name}


@cached(8)
def _has_abandoned() -> str:
    return gettext("You were away for 5 minutes of play, so your side ranks last in this match.")


def _not_my_turn(
    table: Table, view: View, seat: Seat | None, watching: company.Watching | None, scene: _Scene
) -> str:
    mover = table.seat_at(view.to_move)
    is_held_up = seat and not scene.stopped and votes.can_vote_autoplay(table, mover)
    return fragments.template(
        scene.felt.language,
        "table/not_my_turn.html",
        autoplay=bool(seat and seat.autoplay),
        watching=watching if mover else None,
        stopped=scene.stopped,
        mover=scene.felt.names.on_badge[mover.index] if mover else "",
        held_up_by=view.to_move if is_held_up else None,
    )


def _chat_log(table: Table, viewer: Viewer) -> str:
    lines = table.chat_for(viewer.user_id)
    return "".join([_chat_line(viewer.language, line, line.user_id == viewer.user_id) for line in lines])


@cached(16384)
def _chat_line(line: Line, is_mine: bool) -> str:
    text = THINGS.get(line.thing) or PHRASES.get(line.phrase) or line.text
    call = line.phrase and call_for_phrase(line.phrase)
    return fragments.render("room/chat_line.html", line=line, text=text, call=call, is_mine=is_mine)


def coach_state(table: Table, viewer: Viewer, is_my_turn: bool) -> dict[str, Any]:
    state: dict[str, Any] = {"undo": coaching.turn_to_undo(table, table.view_for(viewer.user_id))}
    if is_my_turn and table.room.coach == Room.Coach.ADVISING:
        with translation.override(viewer.language):
            state |= _advice(table, viewer.user_id)
    return state


def _advice(table: Table, user_id: int) -> dict[str, str]:
    hints = actions.Hint().answer(table, user_id)
    if not hints.advice:
        is_thinking = table.live.match.due == Match.Due.COUNSEL
        return {
            "words": gettext("The coach is thinking…")
            if is_thinking
            else gettext("The coach has no advice this turn")
        }
    ((cards, words),) = hint_of(hints, table)["reasons"].items()
    if cards:
        words = gettext("%(play)s. %(reason)s") % {
            "play": move_name(hints.view, hints.advice[0].cards),
            "reason": words,
        }
    return {"cards": cards, "words": words}
