"""Tokens, and the bot accounts that play by them."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.db.models import Q, QuerySet
from django.utils import timezone

from dtz_site.common import names

from .models import BOT_FACE, Token, User

_PREFIX = "dtz_"
_NOTE_USE_EVERY = timedelta(hours=1)


def issue(user: User, name: str, scope: str) -> str:
    """Returns the secret, which is stored nowhere."""
    secret = _PREFIX + secrets.token_hex(24)
    Token.objects.create(user=user, name=name, scope=scope, digest=_digest(secret))
    return secret


def in_force() -> QuerySet[Token]:
    return Token.objects.filter(Q(user__owner=None) | Q(user__owner__is_active=True), user__is_active=True)


def find(secret: str) -> Token | None:
    return next(iter(in_force().filter(digest=_digest(secret)).select_related("user")), None)


def note_use(token: Token) -> None:
    now = timezone.now()
    if token.used_at is None or now - token.used_at > _NOTE_USE_EVERY:
        # On a full disk the request is answered all the same.
        with suppress(OperationalError):
            Token.objects.filter(pk=token.pk).update(used_at=now)


def held_by(person: User) -> QuerySet[Token]:
    """Their own, and their bots'."""
    return Token.objects.filter(Q(user=person) | Q(user__owner=person))


def create_bot(owner: User, name: str) -> User:
    return User.objects.create_user(name, nickname=name, owner=owner)


def bot_named(name: str) -> User | None:
    username = User.normalize_username(names.visible(name)).removeprefix(BOT_FACE).strip()
    return User.objects.filter(username__iexact=username, is_active=True, owner__is_active=True).first()


def _digest(secret: str) -> str:
    """A secret of 192 random bits needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
