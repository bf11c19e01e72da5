"""The page on which a signed-up person makes and ends tokens and bot accounts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from dtz_site.common import limits, names
from dtz_site.common.http import shareable

from . import tokens
from .forms import TOO_MANY_ACCOUNTS
from .guests import delete_user
from .models import SiteSettings, Token, User
from .phone_views import own_phone_only
from .phones import logged_in_user


class IssuingForm(forms.Form):
    """Sent twice, it finds its name taken, and makes no second token."""

    INTENT: str
    NAME_TAKEN: Any

    def __init__(self, request: HttpRequest, sent: str = "") -> None:
        super().__init__(request.POST if sent == self.INTENT else None, auto_id=f"{self.INTENT}-%s")
        self.request, self.person = request, logged_in_user(request)

    def clean(self) -> dict[str, Any] | None:
        if tokens.held_by(self.person).count() >= limits.TOKENS_A_PERSON:
            full = _("You already have %(most)d tokens. Revoke one first.")
            raise forms.ValidationError(full, params={"most": limits.TOKENS_A_PERSON})
        return super().clean()

    def secret(self) -> str:
        """Of the new token, or empty if the form was not sent or is wrong."""
        try:
            return transaction.atomic(self.issue)() if self.is_valid() else ""
        except IntegrityError:
            self.add_error("name", self.NAME_TAKEN)
            return ""

    def issue(self) -> str:
        raise NotImplementedError


class BotForm(IssuingForm):
    INTENT = "bot"
    NAME_TAKEN = _("That name is taken. If the bot is yours, make it a new token below.")

    name = forms.RegexField(
        r"^[\w.-]+\Z",
        strip=True,
        max_length=names.MAX_LETTERS,
        label=_("The bot's name"),
        help_text=_("Hosts invite it by this name."),
        error_messages={"invalid": _("Use letters, Chinese characters or digits, with no spaces.")},
    )

    def clean_name(self) -> str:
        name = User.normalize_username(names.visible(self.cleaned_data["name"]))
        if not names.skeleton(name) or len(name) > names.MAX_LETTERS:
            raise forms.ValidationError(self.fields["name"].error_messages["invalid"])
        return name

    def clean(self) -> dict[str, Any] | None:
        if self.person.bots.count() >= limits.BOTS_A_PERSON:
            full = _("You already have %(most)d bot accounts. Delete one first.")
            raise forms.ValidationError(full, params={"most": limits.BOTS_A_PERSON})
        if not self.errors and not limits.NEW_ACCOUNTS.allows(limits.address_of(self.request)):
            raise forms.ValidationError(TOO_MANY_ACCOUNTS)
        return super().clean()

    def issue(self) -> str:
        bot = tokens.create_bot(self.person, self.cleaned_data["name"])
        return tokens.issue(bot, bot.username, Token.Scope.PLAY)


class TokenForm(IssuingForm):
    INTENT = "token"
    NAME_TAKEN = _("That account already has a token of that name.")

    name = forms.CharField(label=_("What it is for"), max_length=40)
    account = forms.TypedChoiceField(label=_("Account"), coerce=int, required=False, widget=forms.RadioSelect)
    scope = forms.ChoiceField(
        label=_("What it may do"), choices=Token.Scope, initial=Token.Scope.READ, widget=forms.RadioSelect
    )

    def __init__(self, request: HttpRequest, sent: str = "") -> None:
        super().__init__(request, sent)
        self.accounts = {each.pk: each for each in (self.person, *self.person.bots.filter(is_active=True))}
        choice: Any = self.fields["account"]
        choice.choices = [(pk, each.name) for pk, each in self.accounts.items()]
        choice.initial = choice.empty_value = self.person.pk

    def clean_name(self) -> str:
        if name := names.visible(self.cleaned_data["name"])[:40]:
            return name
        raise forms.ValidationError(self.fields["name"].error_messages["required"])

    def clean(self) -> dict[str, Any] | None:
        chosen = self.cleaned_data
        if chosen.get("scope") == Token.Scope.PLAY and chosen.get("account") == self.person.pk:
            self.add_error("scope", _("Only a bot account plays by token. Choose one, or make one above."))
        return super().clean()

    def issue(self) -> str:
        chosen = self.cleaned_data
        return tokens.issue(self.accounts[chosen["account"]], chosen["name"], chosen["scope"])


@never_cache
@login_required
@own_phone_only()
def programs(request: HttpRequest) -> HttpResponse:
    person = logged_in_user(request)
    if person.is_guest or person.is_bot:
        return render(request, "accounts/programs.html", {"needs_account": True}, status=403)
    if request.POST.keys() & {"revoke", "delete"}:
        _end_one(request, person)
        return redirect("programs")
    sent = request.POST.get("intent", "")
    bot_form, token_form = BotForm(request, sent), TokenForm(request, sent)
    secret = (bot_form.secret() or token_form.secret()) if SiteSettings.current().api_open else ""
    if secret:
        # Shown in this answer, with no redirect, so that it is never kept in a session or a cookie.
        bot_form, token_form = BotForm(request), TokenForm(request)
    context = {
        "secret": secret,
        "issued": secret and tokens.find(secret),
        "address": shareable(request, "/").removesuffix("/"),
        "bots": person.bots.order_by("pk"),
        "tokens": tokens.held_by(person).select_related("user"),
        "bot_form": bot_form,
        "token_form": token_form,
    }
    return render(request, "accounts/programs.html", context)


def _end_one(request: HttpRequest, person: User) -> None:
    """By comparing text, since what was posted may be anything."""
    for token in tokens.held_by(person):
        if request.POST.get("revoke") == str(token.pk):
            token.delete()
            messages.success(request, gettext("The token has been revoked."))
    for bot in person.bots.all():
        if request.POST.get("delete") == str(bot.pk):
            delete_user(person.bots.filter(pk=bot.pk))
            messages.success(request, gettext("The bot account has been deleted."))
