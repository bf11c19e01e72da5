"""Checking a password and storing one. Hashing is slow, so much can happen meanwhile."""

import unicodedata
from collections.abc import Mapping
from typing import Any, ClassVar

from axes.utils import reset as lift_lock_out
from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.tokens import default_token_generator
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from dtz_site.common.limits import OWN_PASSWORD_TRIES

from .models import User


class MinimumLengthValidator(password_validation.MinimumLengthValidator):
    def get_error_message(self) -> str:
        """Django's own is missing from its Chinese catalogue."""
        return _("A password needs at least %d characters.") % self.min_length

    def password_changed(self, password: str, user: User) -> None:
        """Django tells only the validators, whether a page, the admin or a command has set it."""
        lift_lock_out(username=counted_as(user.username))


class Overtaken(Exception):
    """The account is no longer as it was when the request began."""


class StoresPassword:
    """For Django's password forms, which would write the whole row back as they had read it."""

    ALSO_STORED: ClassVar[tuple[str, ...]] = ()
    cleaned_data: dict[str, Any]

    def as_read(self, user: User) -> dict[str, Any]:
        return {"password": user.password, "is_active": user.is_active}

    def set_password_and_save(
        self, user: User, password_field_name: str = "password1", commit: bool = True
    ) -> User:
        as_read = self.as_read(user)
        is_usable = self.cleaned_data.get("set_usable_password", True)
        user.set_password(self.cleaned_data[password_field_name] if is_usable else None)
        try:
            with transaction.atomic():
                if user.pk and not User.objects.locked(user.pk, **as_read):
                    raise Overtaken
                user.save(update_fields=["password", *self.ALSO_STORED] if user.pk else None)
        except IntegrityError:
            raise Overtaken from None
        return user


def count_a_try(user: User) -> None:
    """Whoever holds a phone that is logged in must not be able to guess its password."""
    if not OWN_PASSWORD_TRIES.allows(user.pk):
        raise forms.ValidationError(_("Too many tries. Wait a few minutes."))


def password_reset_path(user: User) -> str:
    """Works once: the token covers the password that it replaces."""
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[encoded_id, default_token_generator.make_token(user)])


def attempted_username(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    return counted_as((credentials or request.POST).get("username") or "")


def counted_as(typed: str) -> str:
    """The name that wrong passwords are counted under, however it was spelled."""
    return unicodedata.normalize("NFKC", typed).strip().lower().replace("\0", "")[:150]
