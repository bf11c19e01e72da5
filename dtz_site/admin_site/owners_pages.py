"""What the owner's pages share: their frame, who may use them, and asking for the password again."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.forms import CharField, TextInput
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.forms import OwnPasswordForm
from accounts.phones import logged_in_user
from dtz_site.common.http import posted

View = Callable[..., Any]
# A phone would capitalise and correct an address, and remember a token.
AS_TYPED = TextInput(
    {"autocapitalize": "none", "autocorrect": "off", "autocomplete": "off", "spellcheck": "false"}
)


class AddressField(CharField):
    """As a Chinese keyboard types one, or as it is copied from a sentence."""

    widget = AS_TYPED

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("：//", "://").rstrip("。，")


def for_superusers(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **named: str) -> Any:
        if not logged_in_user(request).is_superuser:
            raise PermissionDenied
        return view(request, **named)

    return guarded


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    shared = admin.site.each_context(request)
    return render(request, f"admin/{template}.html", {**shared, "title": title, **context})


def asking_for_password(
    request: HttpRequest, purpose: str, seconds: int, why: str
) -> HttpResponseBase | None:
    """The page that asks, unless it was given for this purpose a moment ago."""
    given_for, until = request.session.get("password_given", ("", 0))
    if given_for == purpose and timezone.now().timestamp() < until and "password" not in request.POST:
        return None
    form = OwnPasswordForm(logged_in_user(request), posted(request) if "password" in request.POST else None)
    if not form.is_valid():
        return page(request, "password_again", _("Give your password again"), form=form, why=why)
    request.session["password_given"] = purpose, timezone.now().timestamp() + seconds
    return redirect(request.path)
