"""A room as the API tells of it."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest

from accounts.links import shareable
from games import engine
from games.models import Match, Room, Seat
from games.table import Table, deadlines

from .schemas.base import occupant


def summary(request: HttpRequest, room: Room, seats: Iterable[Seat]) -> dict[str, Any]:
    return {
        "number": room.number,
        "url": shareable(request, room.get_absolute_url()),
        "status": room.status,
        "rules": engine.Rules(**room.rules),
        "turn_seconds": room.turn_seconds,
        "seats": [_seat(room, seat) for seat in sorted(seats, key=lambda seat: seat.index)],
    }


def as_seen_from(request: HttpRequest, table: Table, mine: Seat) -> dict[str, Any]:
    match = table.match
    view = table.view_for(mine.user_id or 0) if match else None
    stopped = table.playing and deadlines.clocks_stopped(table)
    my_turn = view is not None and view.is_my_turn and not stopped
    return {
        **summary(request, table.room, table.seats),
        "revision": table.room.revision,
        "my_seat": mine.index,
        "match": match and match.key,
        "turn": table.turn or None,
        "my_turn": my_turn,
        "stopped": stopped,
        "deadline": match.due_at if match and match.due == Match.Due.TIMEOUT else None,
        "choices": [list(map(str, cards)) for cards in view.legal_moves()] if view and my_turn else [],
        "view": view and engine.write_view(view),
    }


def _seat(room: Room, seat: Seat) -> dict[str, Any]:
    return {
        **occupant(seat),
        "id": seat.pk,
        "is_host": seat.user_id is not None and seat.user_id == room.host_id,
        "invited": seat.is_yet_to_come,
        "ready": seat.ready or bool(seat.bot),
        "away": seat.is_away,
        "autoplay": seat.autoplay,
    }
