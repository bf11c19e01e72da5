"""What the parts of a screen read from a table."""

from datetime import datetime
from typing import NamedTuple

from games.models import Visitor
from games.table import Table
from games.table.state import Standing

from . import felt


class Viewer(NamedTuple):
    user_id: int
    language: str


def sitters_of(table: Table) -> tuple[felt.Sitter, ...]:
    if not table.playing:
        return tuple([felt.Sitter(player.name, player.avatar, player.bot) for player in table.players])
    return tuple(
        [felt.Sitter(seat.name, seat.avatar, seat.bot, seat.is_away, seat.autoplay) for seat in table.seats]
    )


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def spectators_of(table: Table) -> list[Visitor]:
    return [visitor for visitor in table.visitors if not visitor.removed and table.room.spectators]


def watchers_of(table: Table) -> tuple[str, ...]:
    return tuple([visitor.name for visitor in spectators_of(table)])


def tally_of(table: Table) -> tuple[Standing, ...]:
    """Shown from the second match on."""
    return table.tally if any(standing.matches > 1 for standing in table.tally) else ()


def is_in_line(table: Table, viewer: Viewer) -> bool | None:
    """Whether a spectator has asked for the next match. None at a table that keeps no line."""
    return any(each.user_id == viewer.user_id for each in table.line) if table.policy.runs_itself else None
