"""Guests: making them, recovering them, merging them into someone else and clearing them away."""

import secrets
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from django.core import signing
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from dtz_site.common.db import atomically, unhurried

from . import belongings
from .belongings import Merge
from .models import Login, User

KEPT_UNUSED = timedelta(days=7)
KEPT_WITH_HISTORY = timedelta(days=400)
KEPT_FOR_GOOD = timedelta(days=100 * 365)


class Prospect(NamedTuple):
    """What a merge would move, or did. With an obstacle, nothing moves."""

    obstacle: str
    moves: list[str]


def create_guest(nickname: str, is_muted: bool = False) -> User:
    return User.objects.create_user(_guest_username(), nickname=nickname, is_guest=True, is_muted=is_muted)


def recovery_path(guest: User, during: Login | None = None) -> str:
    """Whoever opens this becomes the guest. One that is made `during` a loan ends with the loan."""
    return reverse("recover", args=[_signer(during).sign(guest.username)])


def guest_for(token: str) -> User | None:
    username = token.partition(":")[0].replace("\0", "")
    guest = User.objects.filter(username=username, is_guest=True, is_active=True).first()
    for loan in [None, *guest.logins.filter(role=Login.Role.BORROWER)] if guest else ():
        try:
            _signer(loan).unsign(token)
        except signing.BadSignature:
            continue
        return guest
    return None


def replace_recovery_link(user_id: int) -> None:
    User.objects.filter(pk=user_id, is_guest=True).update(username=_guest_username())
    Login.objects.filter(user=user_id, came_by=Login.Way.LINK).update(came_by="")


def prospect_of(wanted: Merge) -> Prospect:
    kinds = belongings.everything()
    obstacle = next(filter(None, (kind.obstacle(wanted) for kind in kinds if kind.obstacle)), "")
    summaries = (kind.summary(wanted.guest) for kind in kinds if kind.summary and not obstacle)
    return Prospect(obstacle, list(filter(None, summaries)))


def merge(guest: User, into: User, session_key: str = "") -> Prospect:
    """All or nothing. Afterwards the guest is gone, and with her every way into her."""
    return atomically(partial(_merge, guest.pk, into.pk, session_key))


def delete_user(users: QuerySet[User]) -> None:
    """The one user that this selects, if it still selects one. A second tap waits, and then finds nobody."""
    atomically(lambda: (user := users.select_for_update(no_key=True).first()) and user.delete())


def delete_unused_guests() -> None:
    now = timezone.now()
    idle = User.objects.filter(is_guest=True, last_seen__lt=now - KEPT_UNUSED)
    for kind in belongings.everything():
        if kind.keeps_guest_for:
            idle = idle.exclude(Q(last_seen__gte=now - kind.keeps_guest_for) & Q(kind.held()))
    for guest_id in unhurried(list(idle.values_list("pk", flat=True))):
        delete_user(idle.filter(pk=guest_id))


def _merge(guest_id: int, into_id: int, session_key: str) -> Prospect:
    kinds, ids = belongings.everything(), sorted({guest_id, into_id})
    for kind in kinds:
        if kind.lock:
            kind.lock(ids)
    locked = {user_id: User.objects.locked(user_id, is_active=True, owner=None) for user_id in ids}
    guest, into = locked[guest_id], locked[into_id]
    if not (guest and into and guest.is_guest and guest != into):
        return Prospect(_("One of the two has signed up, or has been banned or deleted."), [])
    wanted = Merge(guest, into, session_key)
    prospect = prospect_of(wanted)
    if not prospect.obstacle:
        for kind in kinds:
            if kind.move:
                kind.move(wanted)
        if guest.is_muted:
            User.objects.filter(pk=into.pk).update(is_muted=True)
        guest.delete()
    return prospect


def _signer(loan: Login | None) -> signing.Signer:
    return signing.Signer(
        salt="accounts.recovery" + (f"/{loan.phone}/{loan.since.timestamp()}" if loan else "")
    )


def _guest_username() -> str:
    return f"guest-{secrets.token_hex(10)}"
