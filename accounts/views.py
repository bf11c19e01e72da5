from functools import partial
from typing import Any, cast
from urllib.parse import urlsplit

from axes.utils import reset as lift_lock_out
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from . import hooks, mail, tokens
from .forms import TOO_MANY_ACCOUNTS, DeleteAccountForm, LoginForm, ProfileForm, SignupForm
from .guests import delete_user, guest_for, recovery_path, sign_in
from .limits import NEW_ACCOUNTS, RESET_MAILS, address_of
from .links import next_page, shareable
from .models import SiteSettings, User
from .names import attempted_username
from .switching import become, former_guests, guest_here


def posted(request: HttpRequest) -> Any:
    """What a form is bound to. Unlike `request.POST or None`, an empty post still counts."""
    return request.POST if request.method == "POST" else None


def logged_in_user(request: HttpRequest) -> User:
    """For views behind `login_required`."""
    return cast(User, request.user)


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        others = {"guest_here": guest_here(self.request), "former_guests": former_guests(self.request)}
        return super().get_context_data(**others, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        return become(self.request, form.get_user())


def signup(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User) and not request.user.is_guest:
        return redirect(next_page(request))
    if not SiteSettings.current().signup_open:
        return render(request, "accounts/signup_closed.html", status=403)
    # A guest's own row becomes the account, so the seat and the history need not move.
    guest = User.objects.filter(pk=request.user.pk or 0).first()
    form = SignupForm(posted(request), instance=guest)
    if form.is_valid() and not NEW_ACCOUNTS.allows(address_of(request)):
        form.add_error(None, TOO_MANY_ACCOUNTS)
    if form.is_valid() and (user := form.save_unless_taken()):
        sign_in(request, user)
        hooks.profile_changed.send(User, user=user)
        return redirect(next_page(request))
    return render(request, "accounts/signup.html", {"form": form, "next": next_page(request)})


@never_cache
@login_required
def profile(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=logged_in_user(request).pk)
    form = ProfileForm(posted(request), instance=user)
    if form.is_valid():
        hooks.profile_changed.send(User, user=form.save())
        messages.success(request, _("Saved."))
        return redirect("profile")
    recovery_link = shareable(request, recovery_path(user)) if user.is_guest else ""
    context = {"form": form, "recovery_link": recovery_link, "former_guests": former_guests(request)}
    return render(request, "accounts/profile.html", context)


@never_cache
def recover(request: HttpRequest, token: str) -> HttpResponse:
    """Asks first, because chat apps open links by themselves to preview them."""
    guest = guest_for(token)
    if guest and request.method == "POST":
        return become(request, guest)
    context = {"guest": guest, "guest_here": guest_here(request, guest), "next": next_page(request)}
    return render(request, "accounts/recover.html", context, status=200 if guest else 404)


@never_cache
@login_required
def export(request: HttpRequest) -> HttpResponse:
    user = logged_in_user(request)
    fields = ("username", "nickname", "avatar", "email", "is_guest", "date_joined", "last_seen")
    data = {
        "account": {field: getattr(user, field) for field in fields},
        "bots": list(user.bots.values("username", "date_joined")),
        "tokens": list(
            tokens.held_by(user).values("name", "user__username", "scope", "created_at", "used_at")
        ),
    }
    for more in hooks.answers(hooks.account_exporting, user=user):
        data.update(more)
    headers = {"Content-Disposition": 'attachment; filename="dtz-my-data.json"'}
    return JsonResponse(data, headers=headers, json_dumps_params={"ensure_ascii": False, "indent": 1})


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=logged_in_user(request).pk)
    form = DeleteAccountForm(user, posted(request))
    if form.is_valid():
        delete_user(User.objects.filter(pk=user.pk))
        logout(request)
        messages.success(request, _("Your account has been deleted."))
        return redirect("/")
    return render(request, "accounts/delete.html", {"form": form})


class PasswordChangeView(auth_views.PasswordChangeView):
    template_name = "accounts/new_password.html"
    success_url = reverse_lazy("profile")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password has been changed."))
        return super().form_valid(form)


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


class PasswordResetConfirmView(auth_views.PasswordResetConfirmView):
    template_name = "accounts/new_password.html"
    success_url = reverse_lazy("login")

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lock_out(username=attempted_username(self.request, {"username": form.user.username}))
        messages.success(self.request, _("Your password has been changed."))
        return super().form_valid(form)
