from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import GroupAdmin as BaseGroupAdmin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, AdminUserCreationForm, UserChangeForm
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from dtz_site.common.admin import LongListAdmin, NamesPermissions
from dtz_site.common.db import unhurried
from dtz_site.common.http import shareable

from .forms import NicknameField
from .guests import delete_user, recovery_path
from .models import SiteSettings, User
from .passwords import Overtaken, StoresPassword, password_reset_path
from .phones import logged_in_user
from .views import OVERTAKEN


class HashedEarlyForm(AdminUserCreationForm):
    def set_password_and_save(self, user: Any, commit: bool = True, **_: Any) -> Any:
        user.password = (
            self.data["hashed"] if self.cleaned_data["set_usable_password"] else make_password(None)
        )
        if commit:
            user.save()
        return user


class PasswordForm(StoresPassword, AdminPasswordChangeForm):
    pass


class UserForm(UserChangeForm):
    def clean_nickname(self) -> str:
        return str(NicknameField(required=False).clean(self.cleaned_data["nickname"]))


@admin.register(User)
class UserAdmin(NamesPermissions, LongListAdmin, BaseUserAdmin):
    list_display = ("known_as", "standing", "last_seen")
    list_select_related = ("owner",)
    list_filter = ("is_guest", "is_active", "is_muted", "is_staff", ("owner", admin.EmptyFieldListFilter))
    search_fields = ("username", "nickname", "email")
    readonly_fields = ("is_guest", "owner", "date_joined", "last_seen")
    fieldsets = (
        (None, {"fields": ("username", "password", "nickname", "avatar", "email", *readonly_fields)}),
        (
            _("Permissions"),
            {"fields": ("is_active", "is_muted", "is_staff", "is_superuser", "groups", "user_permissions")},
        ),
    )
    actions = ("make_reset_link", "ban", "unban")
    add_form, form, change_password_form = HashedEarlyForm, UserForm, PasswordForm

    @admin.display(description=_("nickname"), ordering="nickname")
    def known_as(self, user: User) -> str:
        """A guest's username is random, and she never sees it."""
        return user.name if user.is_guest or user.name == user.username else f"{user.name} ({user.username})"

    @admin.display(description=_("status"))
    def standing(self, user: User) -> str:
        marks = (
            (_("banned"), not user.is_active),
            (_("muted"), user.is_muted),
            (_("admin"), user.is_staff),
            (_("guest"), user.is_guest),
            (_("%s's bot") % user.owner, user.is_bot),
        )
        return " · ".join(str(mark) for mark, applies in marks if applies) or str(_("registered"))

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        try:
            return super().user_change_password(request, id, form_url)
        except Overtaken:
            self.message_user(request, OVERTAKEN, messages.ERROR)
            return redirect("admin:accounts_user_changelist")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Django would hash inside its transaction, which on SQLite stops every table."""
        if request.method == "POST":
            posted: Any = request.POST.copy()
            posted["hashed"] = make_password(posted.get("password1", ""))
            request.POST = posted
        return super().add_view(request, *args, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """In people's terms, where Django would list the rows of every table."""
        users = [each for user in objs for each in (user, *user.bots.all())]
        what = _("%s, with their ratings, chat, photo, recordings and places in clubs. Matches stay.")
        return [what % user for user in users], {_("users"): len(users)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user_id in unhurried(list(queryset.values_list("pk", flat=True))):
            delete_user(User.objects.filter(pk=user_id))

    @admin.action(description=_("Make a link to get back in"), permissions=["change"])
    def make_reset_link(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in _within_reach(request, users).filter(owner=None)[:10]:
            path = recovery_path(user) if user.is_guest else password_reset_path(user)
            context = {"name": user, "link": shareable(request, path), "id": f"link-{user.pk}"}
            self.message_user(request, render_to_string("admin/parts/link_back_in.html", context))

    @admin.action(description=_("Ban, and close their connections"), permissions=["change"])
    def ban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        # Saved one by one: it is the save that ends a user's access.
        banned = list(_within_reach(request, users).exclude(pk=logged_in_user(request).pk))
        for user in banned:
            user.is_active = False
            user.save(update_fields=["is_active"])
        self.message_user(request, _("Users banned: %d. Nobody can ban themselves.") % len(banned))

    @admin.action(description=_("Lift the ban and the mute"), permissions=["change"])
    def unban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in _within_reach(request, users):
            user.is_active, user.is_muted = True, False
            user.save(update_fields=["is_active", "is_muted"])
        self.message_user(request, _("Saved."))


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(NamesPermissions, BaseGroupAdmin):
    pass


def _within_reach(request: HttpRequest, users: QuerySet[User]) -> QuerySet[User]:
    return users if logged_in_user(request).is_superuser else users.filter(is_staff=False, is_superuser=False)


@admin.register(SiteSettings)
class SiteSettingsAdmin(admin.ModelAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is only ever one row, so its list is its form."""
        return redirect("admin:accounts_sitesettings_change", SiteSettings.objects.get_or_create(pk=1)[0].pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
