from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from dtz_site.common import names
from dtz_site.common.limits import NEW_ACCOUNTS, address_of

from .guests import create_guest
from .models import AVATARS, BOT_FACE, Login, SiteSettings, User
from .passwords import StoresPassword, count_a_try
from .phones import phone_of
from .signals import profile_changed

BARRED = _("An admin has banned someone who used this phone, so nobody new can begin on it.")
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
        if names.skeleton(name).startswith(BOT_FACE):
            raise forms.ValidationError(_("Only a bot's name begins with %s.") % BOT_FACE)
        return name if names.skeleton(name) else ""


class NewcomerForm(forms.Form):
    """Asks for a nickname if the visitor has chosen none. It makes a guest only if all else is in order."""

    nickname = NicknameField()

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request, self.user = request, request.user if isinstance(request.user, User) else None
        if self.user and names.is_stand_in(self.user.nickname):
            self.fields["nickname"].required = False
            self.fields["nickname"].help_text = _("Left empty, it stays %s.") % self.user.nickname
        elif self.user:
            del self.fields["nickname"]

    def clean(self) -> dict[str, Any] | None:
        if self.user is None and phone_of(self.request).is_barred:
            raise forms.ValidationError(BARRED)
        if (self.user is None or self.user.is_guest) and not SiteSettings.current().guests_open:
            raise forms.ValidationError(_("Guests can't play on this site just now. Please log in."))
        if self.user is None and not self.errors and not NEW_ACCOUNTS.allows(address_of(self.request)):
            raise forms.ValidationError(TOO_MANY_ACCOUNTS)
        return super().clean()

    def player(self) -> User:
        nickname = self.cleaned_data.pop("nickname", "")
        if self.user is None:
            phone = phone_of(self.request)
            self.user = create_guest(nickname, is_muted=phone.is_muted)
            phone.enter(self.user, Login.Way.NICKNAME)
        elif nickname:
            self.user.nickname = nickname
            User.objects.filter(pk=self.user.pk).update(nickname=nickname)
            profile_changed.send(User, user=self.user)
        return self.user


class LoginForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("The username or the password is wrong."),
    }

    def get_invalid_login_error(self) -> forms.ValidationError:
        banned = User.objects.filter(username__iexact=self.cleaned_data["username"], is_active=False).first()
        if banned and banned.check_password(self.cleaned_data["password"]):
            return forms.ValidationError(_("An admin has banned this account."))
        return super().get_invalid_login_error()


class SignupForm(StoresPassword, auth_forms.UserCreationForm):
    ALSO_STORED = ("username", "nickname", "email", "is_guest")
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
        self._guest_username, self.initial["username"] = self.instance.username, ""
        self.fields["username"].widget.attrs.update(autofocus=False, autocomplete="username")
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].help_text = ""

    def validate_password_for_user(self, user: Any, password_field_name: str = "password1") -> None:
        super().validate_password_for_user(user, password_field_name)  # type: ignore[misc]

    def save(self, commit: bool = True) -> Any:
        self.instance.is_guest = False
        self.instance.nickname = self.instance.nickname or names.visible(self.instance.name)
        return super().save(commit)

    def as_read(self, user: User) -> dict[str, Any]:
        """Ending a guest's phone gives her a new username, and that phone must not finish signing up."""
        return {**super().as_read(user), "username": self._guest_username}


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

    def store(self) -> None:
        """Only its own columns: a ban or a deletion may have come since the row was read."""
        user = self.instance
        User.objects.filter(pk=user.pk).update(**{name: getattr(user, name) for name in self.fields})
        profile_changed.send(User, user=user)


class NewPasswordForm(StoresPassword, auth_forms.SetPasswordForm):
    pass


class PasswordChangeForm(StoresPassword, auth_forms.PasswordChangeForm):
    def clean_old_password(self) -> str:
        count_a_try(self.user)
        return super().clean_old_password()


class OwnPasswordForm(forms.Form):
    password = forms.CharField(label=_("Password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user
        if user.is_guest:
            del self.fields["password"]

    def clean_password(self) -> None:
        count_a_try(self.user)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
