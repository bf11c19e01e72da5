"""Where a person's access ends: by a ban, a deletion, or going from a club."""

from functools import partial

from django.db import transaction
from django.db.models import Q

from accounts.models import Token, User
from games.competitions import organising
from games.models import Call, Room, Seat, Visitor, Vote
from games.table import calls, changing, seats
from games.table.deadlines import AUTOPLAY_LEVEL
from games.table.store import notify, writing


def end(user_id: int, club_id: int | None = None) -> None:
    """To that club, or else to the site. It follows the change that makes `let_in` refuse them.

    A bot finishes their matches. Pages and polls judge each request; what lasts is told to judge anew.
    """
    if club_id is None:
        Token.objects.filter(user=user_id).delete()
        for bot_id in User.objects.filter(owner=user_id).values_list("pk", flat=True):
            end(bot_id)
    organising.take_out(user_id, club_id)
    for room_id in rooms_with([user_id], club_id):
        with changing(room_id) as table:
            calls.withdraw(table, user_id)
            # A host's removal outlasts a ban that is lifted.
            if not any(each.user_id == user_id and each.removed for each in table.visitors):
                seats.give_to_bot(table, user_id, AUTOPLAY_LEVEL)
    judge_anew(user_id)


def judge_anew(user_id: int) -> None:
    transaction.on_commit(partial(notify.users_concerned, [user_id]))


def rooms_with(user_ids: list[int], club_id: int | None = None) -> list[int]:
    """In which these have a place, a seat to take back, a call or an open vote. In the order of locking."""
    places = Seat.objects.filter(Q(user__in=user_ids) | Q(owner__in=user_ids)).values("room")
    visits = Visitor.objects.filter(user__in=user_ids).values("room")
    votes = Vote.objects.filter(proposer__in=user_ids, passed=None).values("match__room")
    called = Call.objects.filter(user__in=user_ids).order_by().values("room")
    rooms = Room.objects.filter(
        Q(club=club_id) if club_id else Q(), pk__in=places.union(visits, votes, called)
    )
    return list(rooms.order_by("pk").values_list("pk", flat=True))


def lock_rooms(room_ids: list[int]) -> None:
    """Before any other row, as everything that changes a room takes them. Else two can deadlock."""
    for room_id in sorted(set(room_ids)):
        writing.raise_revision(room_id, wait=True)
