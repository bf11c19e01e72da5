from django.contrib import admin

from dtz_site.common.admin import ReadOnlyAdmin, ReadOnlyInline
from games.models import Competition, Entrant


class EntrantInline(ReadOnlyInline):
    model = Entrant
    fields = ("name", "user", "withdrawn")


@admin.register(Competition)
class CompetitionAdmin(ReadOnlyAdmin):
    list_display = fields = (
        "name",
        "organiser",
        "deputy",
        "status",
        "round",
        "rounds",
        "duplicate_deals",
        "created_at",
    )
    list_filter = ("status", "created_at")
    list_select_related = ("organiser", "deputy")
    search_fields = ("name", "organiser__nickname", "entrants__name")
    inlines = (EntrantInline,)
