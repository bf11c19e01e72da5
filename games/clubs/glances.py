"""A member's clubs, as her lobby shows them."""

from typing import NamedTuple

from django.db.models import F

from games.models import Club, Member
from games.words import shortfall

from . import appointments, presence, requests, tables


class Glance(NamedTuple):
    club: Club
    shortfall: str
    """Of the fullest table at which others wait."""
    names: list[str]
    """Of those, or else of the others who are here."""
    wants_a_stand_in: bool
    meeting: appointments.Meeting | None
    requests: int


def glances(user_id: int) -> list[Glance]:
    own = Member.objects.of(user_id).current().select_related("club")
    return [_glance(me) for me in own.order_by(F("seen_at").desc(nulls_last=True))]


def _glance(me: Member) -> Glance:
    rooms = tables.open_tables(me.club_id)
    waiting = [
        room
        for room in rooms
        if tables.is_gathering(room) and any(seat.user_id != me.user_id for seat in room.holders)
    ]
    room = min(waiting, key=lambda room: room.rules["players"] - len(room.holders), default=None)
    here = [member.name for member, _doing in presence.here_in([me.club_id])[me.club_id] if member != me]
    return Glance(
        me.club,
        shortfall(len(room.holders), room.rules["players"]) if room else "",
        [seat.name for seat in room.holders] if room else here,
        any(map(tables.wants_a_stand_in, rooms)),
        next(iter(appointments.upcoming(me.club)), None),
        len(requests.names_waiting(me.club)) if me.is_steward else 0,
    )
