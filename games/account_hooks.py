"""What happens to seats and history when a guest logs in, or an account is changed, exported or deleted."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from django.contrib.auth.signals import user_logged_out
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver

from accounts import hooks, tokens
from accounts.models import SiteSettings, Token, User
from games.history.records import may_open, record_of
from games.models import Match, Message, Player, Preferences, Review, Room, Seat, Upload, Visitor
from games.ratings import statistics
from games.table.deadlines import AUTOPLAY_LEVEL

from .table import Table, changing, seats
from .table.store import notify, reading


def _rooms_of(user: User) -> list[int]:
    """Every room that knows the user and can still change, in the order in which rooms are locked."""
    unsettled = Player.objects.filter(user=user, match__settled_at=None)
    chatted = Message.objects.filter(user=user).exclude(room__status=Room.Status.CLOSED)
    return sorted(
        {
            *Seat.objects.filter(Q(user=user) | Q(owner=user)).values_list("room_id", flat=True),
            *Visitor.objects.filter(user=user).values_list("room_id", flat=True),
            *chatted.values_list("room_id", flat=True).distinct(),
            *unsettled.values_list("match__room", flat=True),
        }
    )


def _tables_of(user: User) -> Iterator[Table]:
    for room_id in _rooms_of(user):
        with changing(room_id) as table:
            yield table


def _reload_people(table: Table) -> None:
    table.chat = reading.read_chat(table.room.pk)
    if table.match:
        table.players = reading.last_occupants(Player.objects.filter(match_id=table.match.pk))


@receiver(hooks.guest_merging)
def merge_guest(guest: User, user: User, **_: Any) -> bool:
    with ExitStack() as locks:
        # The rooms before any other row, as everything that changes a room takes them. Else two can deadlock.
        tables = [locks.enter_context(changing(room_id)) for room_id in _rooms_of(guest)]
        theirs = Player.objects.filter(match=OuterRef("match"), user=user)
        shared = list(Player.objects.filter(Exists(theirs), user=guest).values_list("match", flat=True))
        Player.objects.filter(user=guest).exclude(match__in=shared).update(user=user)
        statistics.hand_over(guest.pk, user.pk, but_for=shared)
        Message.objects.filter(user=guest).update(user=user)
        for table in tables:
            _reload_people(table)
            already_seated = any(user.pk == seat.user_id for seat in table.seats)
            if not already_seated and not (table.playing and table.room.match_id in shared):
                _move_place(table, guest, user)
    if not Preferences.objects.filter(user=user).exists():
        Preferences.objects.filter(user=guest).update(user=user)
    Review.objects.filter(user=guest).exclude(match__in=shared).update(user=user)
    Upload.objects.filter(user=guest).update(user=user)
    _recheck_sockets(guest.pk)
    return bool(shared) or Seat.objects.filter(user=guest).exists()


def _move_place(table: Table, guest: User, user: User) -> None:
    for seat in table.seats:
        if seat.user_id == guest.pk:
            seat.user_id = user.pk
            seats.end_visit(table, user.pk)
        if seat.owner_id == guest.pk:
            seat.owner_id = user.pk
    if (visitor := table.visitor(guest.pk)) and not table.visitor(user.pk):
        visitor.user_id = user.pk
    if table.room.host_id == guest.pk:
        table.room.host_id = user.pk


@receiver(hooks.profile_changed)
def rename(user: User, **_: Any) -> None:
    for table in _tables_of(user):
        if not (table.playing or table.is_aside):
            seats.renew_names(table)


@receiver(pre_delete, sender=User)
def release_seats(instance: User, **_: Any) -> None:
    """Matches stay whole under the name used at the table; a bot finishes one that is still in play."""
    for table in _tables_of(instance):
        seats.give_to_bot(table, instance.pk, AUTOPLAY_LEVEL)
        Message.objects.filter(user=instance, room_id=table.room.pk).delete()
        _reload_people(table)
    _recheck_sockets(instance.pk)


@receiver(hooks.account_exporting)
def export(user: User, **_: Any) -> dict[str, Any]:
    preferences = Preferences.of(user.pk)
    matches = Match.objects.filter(players__user=user).distinct().select_related("room").order_by("id")
    return {
        "preferences": {name: getattr(preferences, name) for name in (*Preferences.SWITCHES, "last_room")},
        "matches": [record_of(match) for match in matches if may_open(match, user.pk)],
        "ratings": list(user.ratings.values("players", "points", "matches")),
        "chat": [{"at": message.at, "text": str(message)} for message in user.messages.order_by("id")],
    }


@receiver(hooks.guests_in_use)
def guests_in_use(guests: QuerySet[User], **_: Any) -> Any:
    with_history = Player.objects.filter(user__in=guests).order_by().values("user")
    return with_history.union(Seat.objects.filter(user__in=guests).values("user"))


@receiver(user_logged_out)
def close_sockets_on_logout(request: Any, user: User | None, **_: Any) -> None:
    if user:
        # Django ends the session only after this signal, which would be too late for the sockets' check.
        request.session.flush()
        _recheck_sockets(user.pk)


@receiver(post_save, sender=User)
def close_sockets_on_ban_or_new_password(instance: User, created: bool, **_: Any) -> None:
    if not created:
        _recheck_sockets(instance.pk)


@receiver(post_save, sender=User)
def end_seats_and_tokens_on_ban(instance: User, **_: Any) -> None:
    if not instance.is_active:
        tokens.held_by(instance).delete()
        for user in (instance, *instance.bots.all()):
            # Afterwards, since rooms are locked before any other row.
            transaction.on_commit(partial(_leave_every_room, user))


@receiver(post_delete, sender=Token)
def end_waits_on_revocation(instance: Token, **_: Any) -> None:
    transaction.on_commit(partial(notify.program_concerned, instance.user_id))


@receiver(post_save, sender=SiteSettings)
def end_waits_when_switched_off(instance: SiteSettings, **_: Any) -> None:
    if not instance.api_open:
        transaction.on_commit(partial(notify.program_concerned, None))


def _leave_every_room(user: User) -> None:
    for table in _tables_of(user):
        if seat := table.seat_of(user.pk):
            seats.leave(table, seat)


def _recheck_sockets(user_id: int) -> None:
    transaction.on_commit(partial(notify.access_changed, user_id))
