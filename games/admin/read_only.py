from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from accounts.admin_lists import LongListAdmin


class ReadOnly:
    """Play changes only through the table's commands, so no admin page has a form for it."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnlyAdmin(ReadOnly, LongListAdmin):
    def has_act_permission(self, request: HttpRequest) -> bool:
        """Actions take the model's change permission, which gives no form here."""
        return request.user.has_perm(f"{self.opts.app_label}.change_{self.opts.model_name}")


class ReadOnlyInline(ReadOnly, admin.TabularInline):
    pass
