"""Guests: making them, recovering them, merging them into accounts and clearing them away."""

import secrets
from datetime import timedelta
from functools import partial

from django.contrib.auth import login, update_session_auth_hash
from django.core import signing
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from . import hooks
from .models import User
from .transactions import atomically, unhurried

KEPT_UNUSED = timedelta(days=7)
KEPT_WITH_HISTORY = timedelta(days=400)

_signer = signing.Signer(salt="accounts.recovery")


def create_guest(nickname: str) -> User:
    return User.objects.create_user(_guest_username(), nickname=nickname, is_guest=True)


def shut_out_other_browsers(request: HttpRequest, guest: User) -> None:
    """Sessions are tied to the unusable password, and the recovery link to the username."""
    guest.username = _guest_username()
    guest.set_unusable_password()
    guest.save(update_fields=["username", "password"])
    update_session_auth_hash(request, guest)


def _guest_username() -> str:
    return f"guest-{secrets.token_hex(10)}"


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def merge(guest: User, user: User) -> bool:
    """`user` takes over what the guest did. Returns whether nothing is left of the guest."""
    return atomically(partial(_merge, guest.pk, user))


def _merge(guest_id: int, user: User) -> bool:
    guest = _locked(User.objects.filter(pk=guest_id, is_guest=True))
    if guest is None:
        return True
    if any(hooks.answers(hooks.guest_merging, guest=guest, user=user)):
        return False
    guest.delete()
    return True


def delete_user(users: QuerySet[User]) -> None:
    """The one user that this selects, if it still selects one."""
    atomically(lambda: (user := _locked(users)) and user.delete())


def _locked(users: QuerySet[User]) -> User | None:
    """A second tap waits here, and then finds nobody. Rows that point at the user can still be made."""
    return users.select_for_update(no_key=True).first()


def recovery_path(guest: User) -> str:
    """Whoever opens this becomes the guest. It stops working when the guest signs up."""
    return reverse("recover", args=[_signer.sign(guest.username)])


def guest_for(token: str) -> User | None:
    try:
        return User.objects.filter(username=_signer.unsign(token), is_guest=True, is_active=True).first()
    except signing.BadSignature:
        return None


def delete_unused_guests() -> None:
    now = timezone.now()
    idle = long_unseen = User.objects.filter(is_guest=True, last_seen__lt=now - KEPT_UNUSED)
    recent = idle.filter(last_seen__gte=now - KEPT_WITH_HISTORY)
    for in_use in hooks.answers(hooks.guests_in_use, guests=recent):
        idle = idle.exclude(pk__in=in_use)
    for kept in hooks.answers(hooks.guests_kept_for_good, guests=long_unseen):
        idle = idle.exclude(pk__in=kept)
    for guest_id in unhurried(list(idle.values_list("pk", flat=True))):
        delete_user(long_unseen.filter(pk=guest_id))
