"""Admin lists that take the same time however long they are."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator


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
