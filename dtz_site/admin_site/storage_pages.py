"""Setting up outside copies: try the storage, write the phrase down, and type it back."""

import re
from dataclasses import replace
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from dtz_site import Trouble, errands, notebook
from dtz_site.backup import outside, phrases, schedule
from dtz_site.backup.storage import LONGEST_ADDRESS, Storage
from dtz_site.common.http import posted
from dtz_site.notebook import Setting

from .owners_pages import AS_TYPED, AddressField, View, asking_for_password, page

_TRIAL_SECONDS, _SETTING_UP_SECONDS = 25, 1800
# Not in the session, which is in every backup.
_DRAFT = "storage-draft"


def _after_the_password(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> Any:
        why = str(_("Whoever chooses the storage receives everyone's data."))
        return asking_for_password(request, "storage", _SETTING_UP_SECONDS, why) or view(request)

    return guarded


def _try_out(place: Storage) -> list[str]:
    return errands.run(Storage.try_out, outside.usable(place), seconds=_TRIAL_SECONDS)


class StorageForm(forms.Form):
    address = AddressField(label=_("Address"), max_length=500)
    account = forms.CharField(
        label=_("Account, or AccessKey ID"), max_length=120, required=False, widget=AS_TYPED
    )
    secret = forms.CharField(
        label=_("App password, or AccessKey secret"),
        max_length=120,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    detail = ""

    def clean(self) -> None:
        # A secret in the address is not shown again either.
        without_secret = re.sub(r"[^/]*:[^/].*@", "", self.data.get("address", "")[:LONGEST_ADDRESS])
        self.data = {"address": without_secret, "account": self.data.get("account", "")}
        if self.errors:
            return
        typed = self.cleaned_data["address"]
        try:
            # A provider's console shows a bucket's name without its scheme.
            place = Storage.at(typed if "://" in typed or typed.startswith("/") else f"https://{typed}")
            credentials = {
                name: self.cleaned_data[name] or getattr(place, name) for name in ("account", "secret")
            }
            self.place = replace(place, **credentials)
            _try_out(Storage.at(self.place.address))
        except Trouble as trouble:
            self.detail = trouble.detail
            raise forms.ValidationError(str(trouble)) from None


@_after_the_password
def storage(request: HttpRequest) -> HttpResponse:
    is_fixed = Setting.BACKUP_TO.is_fixed
    form = StorageForm(None if is_fixed else posted(request))
    if form.is_valid():
        notebook.write(_DRAFT, {"address": form.place.address, "phrase": _draft_phrase()})
        return redirect("admin:confirm_phrase" if Setting.BACKUP_PHRASE.get() else "admin:show_phrase")
    address = Setting.BACKUP_TO.get()
    context = {"form": form, "is_fixed": is_fixed, "present": Storage.at(address).place if address else ""}
    return page(request, "storage", str(_("Outside copy")), **context)


def _draft_phrase() -> str:
    """The same after Back, since it may be on paper already."""
    return str(notebook.read(_DRAFT).get("phrase") or phrases.new())


@require_POST
def try_storage(request: HttpRequest) -> HttpResponse:
    try:
        if place := outside.storage():
            outside.note_what_is_there(_try_out(place))
            messages.success(request, _("The storage works."))
            if outside.is_behind():
                schedule.back_up_now()
                messages.warning(request, _("It lacks the newest backup, so one is being sent now."))
    except Trouble as trouble:
        messages.error(request, str(trouble))
    return redirect("admin:storage")


@_after_the_password
def show_phrase(request: HttpRequest) -> HttpResponse:
    if not (draft := notebook.read(_DRAFT)):
        return redirect("admin:storage")
    context = {
        "phrase": draft["phrase"],
        "place": Storage.at(draft["address"]).place,
        "has_one": bool(Setting.BACKUP_PHRASE.get()),
    }
    return page(request, "phrase", str(_("Write this phrase on paper")), **context)


class PhraseForm(forms.Form):
    phrase = forms.CharField(label=_("The phrase"), max_length=phrases.LONGEST, widget=AS_TYPED)

    def __init__(self, accepted: list[str], *args: Any) -> None:
        super().__init__(*args)
        self._accepted = accepted

    def clean_phrase(self) -> str:
        for reading in phrases.readings(self.cleaned_data["phrase"]):
            if reading in self._accepted:
                return reading
        raise forms.ValidationError(_("That is not the phrase. Look at it again, and correct your paper."))


@_after_the_password
def confirm_phrase(request: HttpRequest) -> HttpResponse:
    if not (draft := notebook.read(_DRAFT)):
        return redirect("admin:storage")
    present, is_fixed = Setting.BACKUP_PHRASE.get(), Setting.BACKUP_PHRASE.is_fixed
    form = PhraseForm([present] if is_fixed else [draft["phrase"], present], posted(request))
    if not form.is_valid():
        context = {"form": form, "has_one": bool(present), "is_fixed": is_fixed}
        return page(request, "confirm_phrase", str(_("Type the phrase from your paper")), **context)
    notebook.store({Setting.BACKUP_TO: draft["address"], Setting.BACKUP_PHRASE: form.cleaned_data["phrase"]})
    notebook.erase(_DRAFT)
    outside.SENDING.succeeded()
    schedule.back_up_now()
    messages.success(
        request, _("Saved. The first copy is on its way: reload this page in a minute to see it.")
    )
    return redirect("admin:index")


@_after_the_password
def stop_sending(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and not Setting.BACKUP_TO.is_fixed:
        notebook.store({Setting.BACKUP_TO: ""})
        outside.SENDING.succeeded()
        messages.warning(request, _("No more copies will be sent. Those that are there stay."))
    return redirect("admin:storage")
