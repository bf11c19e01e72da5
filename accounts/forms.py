from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.db import IntegrityError
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from . import names
from .guests import create_guest, sign_in
from .limits import NEW_ACCOUNTS, address_of
from .models import AVATARS, SiteSettings, User

TOO_MANY_ACCOUNTS = _("Too many new players have come from your network. Try again in a few minutes.")


class NicknameField(forms.CharField):
    def __init__(self, required: bool = True) -> None:
        super().__init__(
            label=_("Your nickname"),
            required=required,
            widget=forms.TextInput(
                {"autocomplete": "nickname", "placeholder": _("What should we call you?")}
            ),
            error_messages={"required": _("Type a nickname, so that the others know who you are.")},
        )

    def to_python(self, value: Any) -> str:
        name = names.visible(value or "")
        if len(names.letters(name)) > names.MAX_LETTERS or len(name) > names.MAX_CODE_POINTS:
            raise forms.ValidationError(
                _("A nickname can have up to %(most)d characters."), params={"most": names.MAX_LETTERS}
            )
        return name if names.skeleton(name) else ""


class NewcomerForm(forms.Form):
    """Asks for a nickname if nobody is logged in, and makes the guest only when all else is in order."""

    nickname = NicknameField()

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request
        if request.user.is_authenticated:
            del self.fields["nickname"]

    def clean(self) -> dict[str, Any] | None:
        is_registered = isinstance(self.request.user, User) and not self.request.user.is_guest
        if not is_registered and not SiteSettings.current().guests_open:
            raise forms.ValidationError(_("Guests can't play on this site just now. Please log in."))
        if (
            "nickname" in self.cleaned_data
            and not self.errors
            and not NEW_ACCOUNTS.allows(address_of(self.request))
        ):
            raise forms.ValidationError(TOO_MANY_ACCOUNTS)
        return super().clean()

    def player(self) -> User:
        if isinstance(self.request.user, User):
            return self.request.user
        guest = create_guest(self.cleaned_data["nickname"])
        sign_in(self.request, guest)
        return guest


class LoginForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The username or the password is wrong."),
    }

    def get_invalid_login_error(self) -> forms.ValidationError:
        banned = User.objects.filter(username__iexact=self.cleaned_data["username"], is_active=False).first()
        if banned and banned.check_password(self.cleaned_data["password"]):
            return forms.ValidationError(_("An admin has banned this account."))
        return super().get_invalid_login_error()


class SignupForm(UserCreationForm):
    nickname = NicknameField(required=False)
    # A password manager may take whichever field comes last before the password for the name that logs in.
    field_order = ("nickname", "email", "username")

    class Meta:
        model = User
        fields = ("username", "nickname", "email")
        labels = {"email": _("Email (optional)")}
        help_texts = {
            "username": _("For logging in: letters, Chinese characters or digits."),
            "email": _("Only for resetting a forgotten password."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["username"] = ""
        self.fields["username"].widget.attrs.update(autofocus=False, autocomplete="username")
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].help_text = ""

    def validate_password_for_user(self, user: Any, password_field_name: str = "password1") -> None:
        super().validate_password_for_user(user, password_field_name)  # type: ignore[misc]

    def save(self, commit: bool = True) -> Any:
        self.instance.is_guest = False
        self.instance.nickname = self.instance.nickname or names.visible(self.instance.name)
        return super().save(commit)

    def save_unless_taken(self) -> User | None:
        """In no transaction, since hashing is slow. So someone else can take the name meanwhile."""
        try:
            user: User = self.save()
        except IntegrityError:
            self.add_error("username", self.instance.unique_error_message(User, ["username"]))
            return None
        return user


class ProfileForm(forms.ModelForm):
    nickname = NicknameField()
    avatar = forms.ChoiceField(
        label=_("Avatar"), required=False, choices={"": _("Initial"), **AVATARS}, widget=forms.RadioSelect
    )

    class Meta:
        model = User
        fields = ("nickname", "avatar", "email")
        labels = SignupForm.Meta.labels
        help_texts = SignupForm.Meta.help_texts

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.is_guest:
            del self.fields["email"]


class DeleteAccountForm(forms.Form):
    password = forms.CharField(label=_("Password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user
        if user.is_guest:
            del self.fields["password"]

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
