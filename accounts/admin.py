from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from .guests import recovery_path
from .links import password_reset_path, shareable
from .models import SiteSettings, User
from .views import logged_in_user


@admin.register(User)
class UserAdmin(BaseUserAdmin):
    list_display = ("username", "nickname", "is_guest", "is_active", "is_staff", "last_seen")
    list_filter = ("is_guest", "is_active", "is_staff")
    search_fields = ("username", "nickname", "email")
    ordering = ("-id",)
    readonly_fields = ("is_guest", "date_joined", "last_seen")
    fieldsets = (
        (None, {"fields": ("username", "password", "nickname", "avatar", "email", *readonly_fields)}),
        (
            _("Permissions"),
            {"fields": ("is_active", "is_muted", "is_staff", "is_superuser", "groups", "user_permissions")},
        ),
    )
    actions = ("make_reset_link",)

    @admin.action(description=_("Make a link to get back in"), permissions=["change"])
    def make_reset_link(self, request: HttpRequest, users: QuerySet[User]) -> None:
        if not logged_in_user(request).is_superuser:
            users = users.filter(is_staff=False, is_superuser=False)
        for user in users[:10]:
            path = recovery_path(user) if user.is_guest else password_reset_path(user)
            self.message_user(request, f"{user}: {shareable(request, path)}")


@admin.register(SiteSettings)
class SiteSettingsAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not SiteSettings.objects.exists()
