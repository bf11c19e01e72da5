"""An account's pages: logging in, signing up, the profile, the download, deletion and passwords."""

from collections.abc import Iterator
from copy import copy
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from dtz_site.common.http import next_page, posted
from dtz_site.common.limits import EXPORTS, NEW_ACCOUNTS, RESET_MAILS, address_of

from . import belongings, mail
from .forms import (
    BARRED,
    TOO_MANY_ACCOUNTS,
    LoginForm,
    NewPasswordForm,
    OwnPasswordForm,
    PasswordChangeForm,
    ProfileForm,
    SignupForm,
)
from .guests import delete_user, guest_for
from .models import Login, SiteSettings, User
from .passwords import Overtaken
from .phone_views import come_in, own_phone_only
from .phones import logged_in_ids, logged_in_user, logins_of, phone_of
from .signals import profile_changed

OVERTAKEN = gettext_lazy("This account was changed meanwhile, so nothing was saved. Please try again.")
_ITEMS_A_PIECE = 10


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm

    def form_valid(self, form: Any) -> HttpResponse:
        if response := come_in(self.request, form.get_user(), Login.Way.PASSWORD, next_page(self.request)):
            return response
        form.add_error(None, OVERTAKEN)
        return self.form_invalid(form)


@own_phone_only(is_final=True)
def signup(request: HttpRequest) -> HttpResponse:
    phone, user = phone_of(request), request.user
    if isinstance(user, User) and not user.is_guest:
        return redirect(next_page(request))
    if not SiteSettings.current().signup_open:
        return render(request, "accounts/signup_closed.html", status=403)
    # A guest's own row becomes the account, so the seat and the history need not move.
    is_guest = isinstance(user, User)
    form = SignupForm(
        posted(request), instance=_own_copy(request) if is_guest else User(is_muted=phone.is_muted)
    )
    if form.is_bound and not is_guest and phone.is_barred:
        form.add_error(None, BARRED)
    if form.is_valid() and not NEW_ACCOUNTS.allows(address_of(request)):
        form.add_error(None, TOO_MANY_ACCOUNTS)
    if form.is_valid():
        try:
            account = form.save()
        except Overtaken:
            is_taken = User.objects.filter(username__iexact=form.instance.username).exists()
            taken = form.instance.unique_error_message(User, ["username"])
            form.add_error(*(("username", taken) if is_taken else (None, OVERTAKEN)))
        else:
            if is_guest:
                update_session_auth_hash(request, account)
            else:
                phone.enter(account, Login.Way.PASSWORD)
            profile_changed.send(User, user=account)
            return redirect(next_page(request))
    has_other_phones = isinstance(user, User) and len(logins_of(user)) > 1
    context = {"form": form, "next": next_page(request), "has_other_phones": has_other_phones}
    return render(request, "accounts/signup.html", context)


@never_cache
@login_required
def profile(request: HttpRequest) -> HttpResponse:
    form, login = ProfileForm(posted(request), instance=_own_copy(request)), phone_of(request).login
    if login and login.is_borrowed:
        # A new address would get the mail that resets the password.
        form.fields.pop("email", None)
    if form.is_valid():
        form.store()
        messages.success(request, _("Saved."))
        return redirect("profile")
    return render(request, "accounts/profile.html", {"form": form})


@never_cache
def recover(request: HttpRequest, token: str) -> HttpResponse:
    """Asks first, because chat apps open links by themselves to preview them."""
    guest, onward = guest_for(token), next_page(request)
    if guest and request.method == "POST":
        if response := come_in(request, guest, Login.Way.LINK, onward):
            return response
        guest = None
    context = {"guest": guest, "next": onward}
    return render(request, "accounts/recover.html", context, status=200 if guest else 404)


@never_cache
@login_required
@own_phone_only()
def export(request: HttpRequest) -> HttpResponseBase:
    user = logged_in_user(request)
    if not EXPORTS.allows(user.pk):
        told = {"title": _("Too many downloads"), "advice": _("Too many tries. Wait a few minutes.")}
        return render(request, "notice.html", told, status=429)
    return StreamingHttpResponse(
        _pieces(belongings.exported(user), request.session.session_key or "", translation.get_language()),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="dtz-my-data.json"'},
    )


@login_required
@own_phone_only(is_final=True)
def delete(request: HttpRequest) -> HttpResponse:
    user = logged_in_user(request)
    form = OwnPasswordForm(user, posted(request))
    if form.is_valid():
        delete_user(User.objects.filter(pk=user.pk))
        phone_of(request).step_aside()
        messages.success(request, _("Your account has been deleted."))
        return redirect("/")
    return render(request, "accounts/delete.html", {"form": form})


class SavesPassword:
    template_name: str | None = "accounts/new_password.html"

    def form_valid(self: Any, form: Any) -> HttpResponse:
        try:
            response: HttpResponse = super().form_valid(form)  # type: ignore[misc]
        except Overtaken:
            form.add_error(None, OVERTAKEN)
            response = self.form_invalid(form)
        else:
            messages.success(self.request, _("Your password has been changed."))
        return response


class PasswordChangeView(SavesPassword, auth_views.PasswordChangeView):
    form_class = PasswordChangeForm
    success_url = reverse_lazy("profile")


class PasswordResetView(auth_views.PasswordResetView):
    template_name = "accounts/forgot_password.html"
    email_template_name = "accounts/reset_mail.txt"
    subject_template_name = "accounts/reset_mail_subject.txt"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(mail_configured=settings.MAIL_CONFIGURED, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.MAIL_CONFIGURED:
            return self.form_invalid(form)
        if not RESET_MAILS.allows(address_of(self.request)):
            form.add_error(None, _("Too many tries. Wait a few minutes."))
            return self.form_invalid(form)
        site = urlsplit(settings.PUBLIC_URL)
        send = partial(
            form.save,
            domain_override=site.netloc,
            use_https=site.scheme == "https",
            email_template_name=self.email_template_name,
            subject_template_name=self.subject_template_name,
        )
        outcome = mail.send_aside(form.cleaned_data["email"], send)
        if outcome is mail.Outcome.REFUSED:
            form.add_error(None, _("No mail was sent: the mail server did not take it. Try again later."))
            return self.form_invalid(form)
        if outcome is mail.Outcome.ASKED:
            text = _(
                "If an account has that address, the mail server was asked to send a link there. "
                "If none comes, ask whoever runs this site."
            )
        else:
            text = _(
                "The mail server has not answered yet. If an account has that address, a link may still "
                "come. If none does, ask whoever runs this site."
            )
        messages.success(self.request, text)
        return redirect("login")


class PasswordResetConfirmView(SavesPassword, auth_views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    success_url = reverse_lazy("login")


def _own_copy(request: HttpRequest) -> User:
    """For a form to write into, while the page around it shows what is stored."""
    login = phone_of(request).login
    assert login is not None
    return copy(login.user)


def _pieces(items: Iterator[str], session_key: str, language: str | None) -> Iterator[str]:
    """A download outlasts its request. If its phone is ended it breaks off, and can't pass for whole."""
    while logged_in_ids([session_key]):
        with translation.override(language):
            piece = "".join(islice(items, _ITEMS_A_PIECE))
        if not piece:
            return
        yield piece
    raise PermissionDenied
