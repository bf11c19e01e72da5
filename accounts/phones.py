"""Who a phone is, and may be: coming in, lending, giving back and ending. See docs/people.md."""

import secrets
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from typing import Any, cast

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from django.db import OperationalError, transaction
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.utils import timezone

from dtz_site.common.db import delete_unhurried
from dtz_site.common.http import is_in_wechat

from .guests import replace_recovery_link
from .models import Login, User
from .signals import access_changed, phone_put_down

COOKIE = "phone"
Role = Login.Role
_OWNERS = (Role.OWNER, Role.FORMER_OWNER)
_NOTE_USE_EVERY = timedelta(minutes=1)
_LOAN_KNOWN_FOR = timedelta(days=1)
# A phone that has been silent for longer may be lost, or have lost its cookies.
_COUNTED_ON_FOR = timedelta(days=7)
# The first that a User-Agent has. Android's says Linux too, and an iPhone's says Mac.
_DEVICES = ("iPhone", "iPad", "HarmonyOS", "Android", "Windows", "Mac", "Linux")


class Phone:
    """The browser that sent a request.

    Its session says who is using it, and changes with them. Its own key never changes, so that an answer
    which is lost on the way loses nobody.
    """

    def __init__(self, request: HttpRequest) -> None:
        self._request, self._session_key = request, request.session.session_key
        self._key = getattr(request, "COOKIES", {}).get(COOKIE, "")
        self.was_read = False

    @cached_property
    def last_login(self) -> Login | None:
        """This session's, even if it has been ended or banned since."""
        self._request.session.accessed = True
        found = next(iter(_of_sessions([self._session_key or ""])), None)
        self.was_read = True
        if found:
            self._key = found.phone
        if found and found.is_open:
            # Sends the cookies anew, so that a phone in use never lapses.
            self._request.session.modified |= _note_use([found], **self._device())
        return found

    @property
    def login(self) -> Login | None:
        return self.last_login if self.last_login and self.last_login.is_open else None

    @property
    def user(self) -> User | AnonymousUser:
        return self.login.user if self.login else AnonymousUser()

    @property
    def key(self) -> str:
        key = self.last_login.phone if self.last_login else self._key
        return key if _is_key(key) else ""

    @cached_property
    def logins(self) -> list[Login]:
        """Of everyone whom this phone knows, or has known. The latest first."""
        return list(Login.objects.filter(phone=self.key).select_related("user")) if self.key else []

    @property
    def others(self) -> list[Login]:
        """Who is one tap away."""
        known = (each for each in self.logins if each.is_open and each != self.login)
        return [each for each in known if not (each.is_borrowed and each.session_key and each.has_arrived)]

    @property
    def lender(self) -> Login | None:
        """To whom the phone goes back, unless an owner has it now."""
        if self.login and not self.login.is_borrowed:
            return None
        return next((each for each in self.others if not each.is_borrowed), None)

    @property
    def is_barred(self) -> bool:
        """Nobody new begins on a phone that a banned player has used."""
        return any(not each.user.is_active for each in self.logins)

    @property
    def is_muted(self) -> bool:
        return any(each.user.is_muted for each in self.logins)

    @property
    def earlier_user_ids(self) -> list[int]:
        """Those whom it knew before its present user began: she may be one of them, under a new name."""
        began = self.login.user.date_joined if self.login else timezone.now()
        return [each.user_id for each in self.logins if each.since <= began]

    @property
    def owners(self) -> list[Login]:
        return [each for each in self.logins if each.is_open and not each.is_borrowed]

    def enter(self, user: User, came_by: str) -> bool:
        """False if a ban, a deletion, or a new password or link has come since `user` was read."""
        with transaction.atomic():
            if not self._lock(user):
                return False
            is_known = any(each.user == user and each.is_open for each in self.logins)
            self._log_in(user)
            if login := self.login:
                login.came_by, login.has_arrived = login.came_by if is_known else came_by, False
                login.save(update_fields=["came_by", "has_arrived"])
        return True

    def switch_to(self, user: User) -> bool:
        """One of the `others`. If that is an owner, it ends any loan."""
        with transaction.atomic():
            may = self._lock(user) and any(each.user == user for each in self.others)
            if may:
                self._log_in(user)
        return may

    def step_aside(self) -> None:
        """Nobody is using the phone, and it keeps whoever was."""
        self._put_down()
        self._request.session.flush()
        self._request.user, self._session_key = AnonymousUser(), None
        rotate_token(self._request)
        self._read_anew()

    def hand_back(self) -> None:
        lender = self.lender
        if not (lender and self.switch_to(lender.user)):
            self.forget_user()

    def forget_user(self) -> None:
        with transaction.atomic():
            if self.login and self.login.is_borrowed:
                self._end_loan()
            elif self.login:
                Login.objects.filter(pk=self.login.pk).update(role=Role.FORMER_OWNER)
            self.step_aside()

    def stay(self) -> None:
        """The borrower shares the phone from now on."""
        if self.login:
            Login.objects.filter(pk=self.login.pk, role=Role.BORROWER).update(role=Role.OWNER)
            self._read_anew()

    def remember(self, user: User) -> None:
        """As an owner who is not using the phone now."""
        self._key = self.key or secrets.token_hex(16)
        Login.objects.bulk_create([self._new_login(user, Role.OWNER)], ignore_conflicts=True)
        self._read_anew()

    def follow_session(self) -> None:
        """Django gives a session a new key and proof when its own user changes her password."""
        login, session = self.last_login, self._request.session
        has_new_key = login and session.session_key not in (None, login.session_key)
        if login and has_new_key and session.get(auth.SESSION_KEY) == str(login.user_id):
            renewed = {"session_key": session.session_key, "proof": session[auth.HASH_SESSION_KEY]}
            Login.objects.filter(pk=login.pk).update(**renewed)

    def take(self, user: User) -> None:
        """Django has just logged `user` in. Whoever comes to someone else's phone borrows it."""
        session, known = self._request.session, [each for each in self.logins if each.is_open]
        self._put_down(but_for=user)
        login = next((each for each in known if each.user == user), None)
        if login is None:
            # A key that we never gave out may be one that somebody else knows.
            self._key = self.key if self.logins else secrets.token_hex(16)
            was_owner = any(each.user == user and each.role in _OWNERS for each in self.logins)
            Login.objects.filter(phone=self._key, user=user).delete()
            login = self._new_login(user, Role.BORROWER if known and not was_owner else Role.OWNER)
        if not login.is_borrowed:
            self._end_loan()
        session.cycle_key()
        login.session_key = self._session_key = session.session_key
        login.used_at, login.has_arrived = timezone.now(), True
        login.save()
        self._read_anew()
        self.last_login, self.was_read = login, True

    def _lock(self, user: User) -> bool:
        as_read = {"is_active": True, "username": user.username, "password": user.password}
        is_unchanged = User.objects.locked(user.pk, **as_read) is not None
        vars(self).pop("logins", None)
        return is_unchanged

    def _log_in(self, user: User) -> None:
        auth.login(self._request, user, backend="django.contrib.auth.backends.ModelBackend")

    def _put_down(self, but_for: User | None = None) -> None:
        for each in self.logins:
            if each.session_key:
                Login.objects.filter(pk=each.pk).update(session_key=None)
                _announce(access_changed, each.user_id)
                if each.user != but_for and each.is_open:
                    _announce(phone_put_down, each.user_id)

    def _end_loan(self) -> None:
        for each in self.logins:
            if each.is_borrowed:
                Login.objects.filter(pk=each.pk).update(role=Role.FORMER_BORROWER)
                # It is in this browser's history now.
                if each.came_by == Login.Way.LINK:
                    replace_recovery_link(each.user_id)

    def _new_login(self, user: User, role: str) -> Login:
        return Login(
            phone=self._key,
            user=user,
            role=role,
            proof=user.get_session_auth_hash(),
            since=timezone.now(),
            **self._device(),
        )

    def _device(self) -> dict[str, Any]:
        agent = self._request.headers.get("User-Agent", "")
        device = next((device for device in _DEVICES if device in agent), "")
        return {"device": device, "in_wechat": is_in_wechat(self._request)}

    def _read_anew(self) -> None:
        for name in ("last_login", "logins"):
            vars(self).pop(name, None)


def phone_of(request: HttpRequest) -> Phone:
    if "phone" not in vars(request):
        vars(request)["phone"] = Phone(request)
    phone: Phone = vars(request)["phone"]
    return phone


@receiver(auth.user_logged_in)
def note_log_in(request: HttpRequest, user: User, **_: Any) -> None:
    """By a signal, since the admin has a log-in of its own."""
    phone_of(request).take(user)


@receiver(auth.user_logged_out)
def note_log_out(request: HttpRequest, **_: Any) -> None:
    phone_of(request).forget_user()


def logins_of(user: User) -> list[Login]:
    """Her phones, the latest first."""
    return [each for each in user.logins.filter(role__in=[Role.OWNER, Role.BORROWER]) if each.is_open]


def is_in_use(user: User, within: timedelta) -> bool:
    since = timezone.now() - within
    return any(each.session_key and each.has_arrived and each.used_at > since for each in logins_of(user))


def has_another_way(login: Login) -> bool:
    """Whether she can come back once this phone has forgotten her."""
    by_link = login.came_by == Login.Way.LINK
    if not login.user.is_guest or (by_link and not login.is_borrowed):
        return True
    # Someone who needed her link has probably lost the phones that she had.
    since = login.since if by_link else timezone.now() - _COUNTED_ON_FOR
    return any(
        each != login and not each.is_borrowed and each.used_at > since for each in logins_of(login.user)
    )


@transaction.atomic
def end(user: User, logins: Collection[Login]) -> None:
    """And her recovery link, which those phones have seen."""
    User.objects.locked(user.pk)
    ending = user.logins.filter(pk__in=[each.pk for each in logins])
    ending.filter(role=Role.OWNER).update(role=Role.FORMER_OWNER)
    ending.filter(role=Role.BORROWER).update(role=Role.FORMER_BORROWER)
    replace_recovery_link(user.pk)
    _announce(access_changed, user.pk)


def logged_in_ids(session_keys: Collection[str]) -> dict[str, int]:
    """For connections that pass through no middleware. Asking counts as using the phone."""
    found = [each for each in _of_sessions(session_keys) if each.is_open]
    _note_use(found)
    return {each.session_key: each.user_id for each in found if each.session_key}


def delete_lapsed() -> None:
    now = timezone.now()
    delete_unhurried(Session.objects.filter(expire_date__lt=now), at_a_time=500)
    unused = Q(used_at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    returned = Q(
        role=Role.FORMER_BORROWER,
        used_at__lt=now - _LOAN_KNOWN_FOR,
        user__is_active=True,
        user__is_muted=False,
    )
    delete_unhurried(Login.objects.filter(unused | returned), at_a_time=500)


def _of_sessions(session_keys: Collection[str]) -> list[Login]:
    usable = list(filter(_is_key, session_keys))
    return list(Login.objects.filter(session_key__in=usable).select_related("user").order_by())


def _is_key(text: str) -> bool:
    return text.isascii() and text.isalnum()


def _note_use(logins: list[Login], **device: Any) -> bool:
    """Whether it is the first use today of any."""
    now = timezone.now()
    due = [each for each in logins if abs(now - each.used_at) > _NOTE_USE_EVERY or not each.has_arrived]
    unseen = [each.user_id for each in logins if now - each.user.last_seen > timedelta(days=1)]
    # On a full disk the page is shown all the same, and the next use is noted.
    with suppress(OperationalError):
        if due:
            Login.objects.filter(pk__in=[each.pk for each in due]).update(
                used_at=now, has_arrived=True, **device
            )
        if unseen:
            User.objects.filter(pk__in=unseen).update(last_seen=now)
        return any(each.used_at.date() != now.date() for each in due)
    return False


def _announce(hook: Any, user_id: int) -> None:
    # Not a `partial`: Django logs a failure under the function's name.
    transaction.on_commit(lambda: hook.send(User, user_id=user_id), robust=True)


def logged_in_user(request: HttpRequest) -> User:
    """For views behind `login_required`."""
    return cast(User, request.user)
