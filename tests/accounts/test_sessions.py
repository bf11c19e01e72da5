from datetime import timedelta

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from accounts.sessions import logged_in_ids
from tests.support.staging import guest_session, session_of


def as_django_judges(key):
    request = HttpRequest()
    request.session = SessionStore(key)
    return auth.get_user(request).pk


def test_sockets_and_pages_agree_on_who_is_logged_in(people):
    good, _banned, _changed, expired, _deleted = keys = [session_of(person) for person in people]
    User.objects.filter(pk=people[1].pk).update(is_active=False)
    people[2].set_password("another password")
    people[2].save()
    Session.objects.filter(pk=expired).update(expire_date=timezone.now() - timedelta(seconds=1))
    people[4].delete()
    anonymous, guest = SessionStore(), guest_session("路人")
    anonymous.create()
    keys += [guest, anonymous.session_key, "", "unknown" * 5]

    found = logged_in_ids([*keys, "a\0b", "\udc80"])

    assert found.keys() == {good, guest}
    assert found == {key: user_id for key in keys if (user_id := as_django_judges(key))}
