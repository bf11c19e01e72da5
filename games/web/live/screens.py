"""All that one viewer's page shows of a room: HTML for each slot, and a little state for the scripts."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from django.utils import translation
from django.utils.safestring import SafeString

from games.engine import View, playable
from games.models import Match, Seat, Vote
from games.models.chat import PHRASES
from games.models.occupant import BOT_LEVELS, shown_name
from games.rooms import hosting
from games.table import Table, deadlines, votes
from games.table.state import Line
from games.web import felt, fragments, sheets
from games.web.rule_wording import option_chips, option_setting
from games.web.wording import MODE_NAMES

Shared = TypeVar("Shared")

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


class Viewer(NamedTuple):
    user_id: int
    language: str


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
        screen.parts["waiting"] = _waiting_room(table, viewer, seat)
        screen.state.update(screen="waiting", mine=False, deadline=None)
    if table.room.chat:
        screen.parts["chat-log"] = _chat_log(table.chat, viewer)
    return screen


def view_for(table: Table, user_id: int) -> View:
    """A hand goes only to someone who both holds a seat and plays that seat in this match."""
    seat = table.seat_of(user_id)
    index = (
        next((player.index for player in table.players if player.user_id == user_id), None) if seat else None
    )
    return _shared(table, ("view", index), lambda: table.live()[1].view(index))


def sitters_of(table: Table) -> tuple[felt.Sitter, ...]:
    def build() -> tuple[felt.Sitter, ...]:
        if not table.playing:
            return tuple([felt.Sitter(player.name, player.avatar, player.bot) for player in table.players])
        return tuple(
            [
                felt.Sitter(
                    seat.name, seat.avatar, seat.bot, bool(seat.user_id and seat.away_since), seat.autoplay
                )
                for seat in table.seats
            ]
        )

    return _shared(table, "sitters", build)


def _shared(table: Table, key: Any, build: Callable[[], Shared]) -> Shared:
    if key not in table.memo:
        table.memo[key] = build()
    shared: Shared = table.memo[key]
    return shared


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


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
    parts["info"] = _info(view.deal_number, view.rules.mode, view.rules.cap, language)
    parts["controls"] = _controls(view, names, seat, mine, stuck, stopped, language)
    parts["menu-actions"] = _menu_actions(table, viewer, seat, names)
    if table.vote or match.paused:
        parts["banner"] = _banner(table, seat, names, language)
    if view.to_move is None:
        parts["sheet"] = _sheet(table, view, names, language)
        parts["sheet-footer"] = _sheet_footer(table, seat, language)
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
        effects=felt.last_move_effects(view, language),
    )


@lru_cache(maxsize=4096)
def _info(deal: int, mode: str, cap: int, language: str) -> str:
    return fragments.render("table/info.html", language, deal=deal, mode=MODE_NAMES[mode], cap=cap)


def _controls(
    view: View,
    names: tuple[str, ...],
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
    return fragments.cached(
        "table/not_my_turn.html",
        language,
        autoplay=bool(seat and seat.autoplay),
        watching=seat is None,
        stopped=stopped,
        mover="" if view.to_move is None else names[view.to_move],
    )


def _menu_actions(table: Table, viewer: Viewer, seat: Seat | None, names: tuple[str, ...]) -> str:
    absent = [other for other in table.seats if other.away_since] if table.playing else []
    if absent and seat:
        absent = [other for other in absent if other is not seat and votes.can_vote_autoplay(table, other)]
    elif absent:
        absent = votes.claimable_seats(table)
    return fragments.cached(
        "table/menu_actions.html",
        viewer.language,
        number=table.room.number,
        playing=table.playing,
        seated=seat is not None,
        autoplay=bool(seat and seat.autoplay),
        rated=table.live()[0].rated,
        absent=tuple([(other.index, names[other.index]) for other in absent]),
        watchers=_watchers(table),
    )


def _watchers(table: Table) -> tuple[str, ...]:
    return tuple(
        [visitor.name for visitor in table.visitors if not visitor.removed and table.room.spectators]
    )


def _banner(table: Table, seat: Seat | None, names: tuple[str, ...], language: str) -> str:
    vote: Vote | None = table.vote
    if vote is None:
        return fragments.cached("table/paused.html", language, seated=seat is not None)
    awaited = [voter for voter in votes.voters(table, vote) if voter.index not in vote.agreed]
    return fragments.render(
        "table/vote.html",
        language,
        vote=vote,
        target="" if vote.target is None else names[vote.target],
        awaited=[voter.name for voter in awaited],
        asks_me=seat in awaited,
        seated=seat is not None,
        silence_agrees=votes.silence_agrees(table, vote),
        until=milliseconds(vote.expires_at),
    )


def _sheet(table: Table, view: View, names: tuple[str, ...], language: str) -> str:
    match, game = table.live()
    with translation.override(language):
        return fragments.render(
            "table/sheet.html",
            language,
            match=match,
            over=not table.playing,
            deal=sheets.deal_sheet(game, names, view.seat),
            **sheets.outcome(game, names, view.seat),
            tally=_tally(table),
        )


def _tally(table: Table) -> list[tuple[str, Any]]:
    """Shown from the second match on."""
    if not any(standing.matches > 1 for standing in table.tally):
        return []
    return [(shown_name(standing.name, standing.seat), standing) for standing in table.tally]


def _sheet_footer(table: Table, seat: Seat | None, language: str) -> str:
    return fragments.render(
        "table/sheet_footer.html",
        language,
        table=table,
        seat=seat,
        awaited=[other.name for other in deadlines.still_reading(table)],
        until=table.match and table.match.due_at and milliseconds(table.match.due_at),
        keen=[other.name for other in table.people if other.ready],
    )


def _waiting_room(table: Table, viewer: Viewer, me: Seat | None) -> str:
    room = table.room
    with translation.override(viewer.language):
        return fragments.render(
            "room/waiting.html",
            viewer.language,
            room=room,
            table=table,
            me=me,
            is_host=me is not None and room.host_id == viewer.user_id,
            places=[(index, table.seat_at(index)) for index in range(table.size)],
            chips=option_chips(room.options),
            changes=[option_setting(name, room.options[name]) for name in room.changed_options],
            obstacle=hosting.cannot_start_because(table),
            levels=BOT_LEVELS,
            watchers=_watchers(table),
            tally=_tally(table),
        )


def _chat_log(chat: tuple[Line, ...], viewer: Viewer) -> str:
    return "".join([_chat_line(line, line.user_id == viewer.user_id, viewer.language) for line in chat])


@lru_cache(maxsize=16384)
def _chat_line(line: Line, is_mine: bool, language: str) -> str:
    text = line.text or PHRASES[line.phrase]
    return fragments.render("room/chat_line.html", language, line=line, text=text, is_mine=is_mine)
