"""Who is logged in, for connections that pass through no middleware."""

from collections.abc import Collection

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from .models import User
from .transactions import delete_unhurried


def logged_in_ids(session_keys: Collection[str]) -> dict[str, int]:
    """The user of each session that is still good: a log-out, a ban or a new password ends one.

    It judges as `django.contrib.auth.get_user` does, in two queries for any number of sessions.
    """
    usable = [key for key in session_keys if key.isascii() and key.isalnum()]
    stored = Session.objects.filter(pk__in=usable, expire_date__gt=timezone.now())
    decode = SessionStore().decode
    sessions = {key: decode(data) for key, data in stored.values_list("pk", "session_data")}
    ids = {
        key: int(session[auth.SESSION_KEY])
        for key, session in sessions.items()
        if auth.SESSION_KEY in session
    }
    users = User.objects.filter(is_active=True).in_bulk(ids.values())
    return {
        key: user_id
        for key, user_id in ids.items()
        if user_id in users
        and constant_time_compare(
            sessions[key].get(auth.HASH_SESSION_KEY, ""), users[user_id].get_session_auth_hash()
        )
    }


def delete_expired_sessions() -> None:
    delete_unhurried(Session.objects.filter(expire_date__lt=timezone.now()), at_a_time=500)
