"""Admin lists that take the same time however long they are, pages that only show, and permissions' names."""

from functools import cached_property
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.paginator import Paginator
from django.db.models import ManyToManyField
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _


class CappedPaginator(Paginator):
    """Pages through the newest rows only; search and filters reach the rest."""

    MOST = 5000

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[: self.MOST].count())


class LongListAdmin(admin.ModelAdmin):
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ("-id",)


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


class NamesPermissions(admin.ModelAdmin):
    """Django offers every table's, in English. Only those of the admin's own pages do anything."""

    # Ticks suit a phone, and Django's two-sided picker has no Chinese.
    filter_horizontal = ()
    formfield_overrides = {ManyToManyField: {"widget": CheckboxSelectMultiple}}

    def formfield_for_manytomany(self, db_field: Any, request: Any = None, **kwargs: Any) -> Any:
        if db_field.related_model is not Permission:
            return super().formfield_for_manytomany(db_field, request, **kwargs)
        with_pages = ContentType.objects.get_for_models(
            *filter(self.admin_site.is_registered, apps.get_models())
        )
        offered = Permission.objects.filter(content_type__in=with_pages.values())
        field: Any = super().formfield_for_manytomany(db_field, request, queryset=offered, **kwargs)
        field.label_from_instance = _name_of_permission
        return field


def _name_of_permission(permission: Permission) -> str:
    verbs = {"add": _("may add"), "change": _("may change"), "delete": _("may delete"), "view": _("may view")}
    return f"{permission.content_type.name} · {verbs[permission.codename.partition('_')[0]]}"
