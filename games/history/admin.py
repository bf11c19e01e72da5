from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from dtz_site.common.admin import ReadOnlyAdmin, ReadOnlyInline
from games.models import Match, Player, Result
from games.words import rule_chips

from .records import record_of


class PlayerInline(ReadOnlyInline):
    model = Player
    fields = ("index", "name", "user", "bot", "arrival")


class ResultInline(ReadOnlyInline):
    model = Result
    fields = ("index", "name", "place", "absence", "by_bot", "score", "bonus", "end_reward", "total")


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    list_display = ("id", "room", "ending", "game", "seated", "started_at")
    list_filter = ("ending", "rated", "offline", "started_at")
    list_select_related = ("room",)
    search_fields = ("key__exact", "room__number__exact", "players__name", "players__user__username")
    fields = (
        "room",
        "ending",
        "game",
        "rated",
        "coached",
        "offline",
        "started_at",
        "ended_at",
        "finished_moves",
    )
    inlines = (PlayerInline, ResultInline)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return super().get_queryset(request).prefetch_related("players")

    @admin.display(description=_("rules"))
    def game(self, match: Match) -> str:
        return " · ".join(rule_chips(match.rules))

    @admin.display(description=_("players"))
    def seated(self, match: Match) -> str:
        return " · ".join(map(str, match.players.all()))

    @admin.display(description=_("moves of the finished deals"))
    def finished_moves(self, match: Match) -> str:
        is_secret = match.sealed or (match.daily and not match.daily.is_over)
        deals = [] if is_secret or match.offline else record_of(match)["deals"]
        lines = (f"{number}. {', '.join(deal['moves'])}" for number, deal in enumerate(deals, 1))
        return "\n".join(lines).replace("pass", str(_("Pass")))
