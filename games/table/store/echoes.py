"""A plain move, told to other processes so that they need not read the whole table again.

An echo holds only what every spectator sees.
One that is lost or out of turn costs a read, and nothing more.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from games import engine
from games.table.state import Table

from . import loading


def echo_of(before: Table, after: Table) -> list[Any] | None:
    """None unless the change is one move within a deal, with its clock, and nothing else."""
    if not (before.game and after.match and after.game and after.game.to_move is not None):
        return None
    view = after.game.view(None)
    moves = view.trick or (view.tricks[-1].moves if view.tricks else ())
    if before.game.to_move is None or before.game is after.game or not moves:
        return None
    seat, play = moves[-1]
    clock = _text(after.match.waiting_since), after.match.due, _text(after.match.due_at)
    echo = [seat, engine.format_cards(play.cards if play else ()), *clock]
    try:
        return echo if _contents(_after(before, after.room.revision, echo)) == _contents(after) else None
    except engine.IllegalMove:
        return None


def hear(room_id: int, revision: int, echo: Sequence[Any]) -> None:
    known = loading.remembered(room_id)
    if known and known.room.revision == revision - 1:
        loading.remember(_after(known, revision, echo))


def _after(before: Table, revision: int, echo: Sequence[Any]) -> Table:
    seat, cards, since, due, due_at = echo
    table = before.copy()
    match, game = table.live
    table.game = game.play(seat, engine.parse_cards(cards))
    table.room.revision = revision
    match.version += 1
    match.waiting_since, match.due, match.due_at = _moment(since), due, _moment(due_at)
    return table


def _contents(table: Table) -> tuple[object, ...]:
    rows = [row.__dict__ for row in table.changeable_rows()]
    return rows, table.game, table.chat, table.tally, table.players


def _text(moment: datetime | None) -> str:
    return moment.isoformat() if moment else ""


def _moment(text: str) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
