"""Who sits where, and who watches."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from accounts.models import User
from dtz_site.common import names
from games.models import Match, Player, Seat, Visitor
from games.models.occupant import BOT_CHARACTERS, bot_names
from games.refusals import Code, Refused, Stale

from . import attendance
from .state import Table

AWAY_AFTER = timedelta(seconds=20)
# Long enough to answer a message and come back.
SPECTATOR_GONE_AFTER = timedelta(minutes=5)
# At a table with no host. Long enough to go and call the others in a chat.
SEAT_KEPT_FOR = timedelta(minutes=3)


def seat_held_by(table: Table, user_id: int) -> Seat:
    seat = table.seat_of(user_id)
    if seat is None:
        raise Refused(Code.NO_SEAT)
    return seat


def seat_in_play(table: Table, user_id: int) -> Seat:
    seat = seat_held_by(table, user_id)
    if not table.playing:
        raise Stale
    return seat


def name_for(table: Table, user: User, replacing: Seat | None = None) -> str:
    """The user's nickname, numbered if it would look like someone else's in this room."""
    others: list[Seat | Visitor] = [*table.seats, *table.visitors]
    taken = [other.name for other in others if other.user_id != user.pk and other is not replacing]
    return names.distinct(table.policy.name_of(user), [*taken, *bot_names()])


def renew_names(table: Table) -> None:
    """A match keeps the names that it started with, so this is for a table between matches."""
    for user in User.objects.filter(pk__in=[seat.user_id for seat in table.holders]).order_by("pk"):
        seat = seat_held_by(table, user.pk)
        seat.name, seat.avatar, seat.photo = name_for(table, user), user.face, user.photo


def occupy(table: Table, index: int, user: User | None = None, bot: str = "", name: str = "") -> Seat:
    seat = Seat(room_id=table.room.pk, index=index, kind=Seat.Kind.HOUSE_BOT.value, bot=bot, since=table.now)
    if user:
        seat_user(table, seat, user)
        seat.name = name or seat.name
        seat.ready = table.policy.runs_itself
        end_visit(table, user.pk)
    else:
        taken = {other.avatar for other in table.seats}
        seat.avatar = next(character for character in BOT_CHARACTERS if character not in taken)
    seat.save()
    table.seats = sorted([*table.seats, seat], key=lambda other: other.index)
    return seat


def vacate(table: Table, seat: Seat) -> None:
    Seat.objects.filter(pk=seat.pk).delete()
    table.seats.remove(seat)


def add_visitor(table: Table, user_id: int, name: str, removed: bool = False) -> Visitor:
    end_visit(table, user_id)
    visitor = Visitor.objects.create(room_id=table.room.pk, user_id=user_id, name=name, removed=removed)
    table.visitors.append(visitor)
    return visitor


def end_visit(table: Table, user_id: int) -> None:
    if visitor := table.visitor(user_id):
        Visitor.objects.filter(pk=visitor.pk).delete()
        table.visitors.remove(visitor)


def leave(table: Table, seat: Seat) -> None:
    """During a match a bot plays on, and the seat waits for its holder to come back."""
    if table.playing or table.is_aside:
        attendance.leave(seat, table.now)
    else:
        vacate(table, seat)


def give_to_bot(table: Table, user_id: int, level: str) -> None:
    """Takes someone out of the room for good."""
    end_visit(table, user_id)
    for seat in list(table.seats):
        if seat.owner_id == user_id:
            seat.owner_id = None
        if seat.user_id == user_id:
            leave(table, seat)
            seat.kind, seat.user_id, seat.bot = Seat.Kind.HOUSE_BOT.value, None, level
            seat.photo = ""
    if table.vote and table.vote.proposer_id == user_id:
        table.vote.proposer_id = None


def is_long_away(table: Table, seat: Seat) -> bool:
    return seat.away_since is not None and seat.away_since + SEAT_KEPT_FOR <= table.now


def last_seen(visitor: Visitor) -> datetime:
    """A table's own copy of the stamp may be old."""
    return Visitor.objects.values_list("seen_at", flat=True).get(pk=visitor.pk)


def note_silence(table: Table, seat: Seat, seen_at: datetime) -> None:
    """Of a spectator who was seated with no tap of her own. She must not be dealt in unawares."""
    seat.seen_at = seen_at
    if table.now - seen_at > AWAY_AFTER:
        attendance.fall_silent(seat, seen_at)


def seat_to_take_back(table: Table, user_id: int | None) -> Seat | None:
    """The seat that someone left, lent or lost to another, in the match that is still going on."""
    if user_id is None or not table.playing or table.seat_of(user_id):
        return None
    left = [seat for seat in table.seats if seat.user_id == user_id]
    return next(iter(left or [seat for seat in table.seats if seat.owner_id == user_id]), None)


def player_in(seat: Seat, match: Match) -> Player:
    return Player(
        match_id=match.pk,
        index=seat.index,
        kind=seat.kind,
        user_id=seat.user_id,
        bot=seat.bot,
        name=seat.name,
        avatar=seat.avatar,
    )


def seat_user(table: Table, seat: Seat, user: User) -> None:
    seat.kind, seat.bot = (Seat.Kind.BOT_ACCOUNT if user.is_bot else Seat.Kind.PERSON).value, ""
    seat.user_id, seat.name, seat.avatar = user.pk, name_for(table, user, replacing=seat), user.face
    seat.photo, seat.groups = user.photo, []


def fallen_silent(now: datetime) -> QuerySet[Seat]:
    return Seat.objects.filter(away_since=None, user__isnull=False, seen_at__lt=now - AWAY_AFTER)


def silent_spectators(since: datetime) -> QuerySet[Visitor]:
    return Visitor.objects.filter(removed=False, seen_at__lt=since)


def mark_away(table: Table) -> None:
    silent = dict(fallen_silent(table.now).filter(room_id=table.room.pk).values_list("pk", "seen_at"))
    if not drop_spectators(table, SPECTATOR_GONE_AFTER) and not silent:
        raise Stale
    for seat in table.seats:
        if seat.pk in silent:
            attendance.fall_silent(seat, silent[seat.pk])


def drop_spectators(table: Table, silent_for: timedelta) -> bool:
    """Whether any had been silent for that long."""
    silent = silent_spectators(table.now - silent_for).filter(room_id=table.room.pk)
    user_ids = list(silent.values_list("user_id", flat=True)) if table.visitors else []
    for user_id in user_ids:
        end_visit(table, user_id)
    return bool(user_ids)
