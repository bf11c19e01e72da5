from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.models import Room, Seat
from games.table import changing, upkeep
from games.web.rule_wording import option_chips

from .read_only import ReadOnlyAdmin, ReadOnlyInline


class SeatInline(ReadOnlyInline):
    model = Seat
    fk_name = "room"
    fields = ("index", "name", "user", "bot")


@admin.register(Room)
class RoomAdmin(ReadOnlyAdmin):
    list_display = ("number", "status", "game", "seated", "created_at")
    list_filter = ("status", "public", "rated")
    search_fields = ("number__exact", "seats__name")
    fields = ("number", "status", "game", "host", "match", "created_at")
    inlines = (SeatInline,)
    actions = ("dissolve",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return super().get_queryset(request).prefetch_related("seats")

    @admin.display(description=_("rules"))
    def game(self, room: Room) -> str:
        return " · ".join(option_chips(room.options))

    @admin.display(description=_("players"))
    def seated(self, room: Room) -> str:
        return " · ".join(map(str, room.seats.all()))

    @admin.action(description=_("Dissolve the match in play"), permissions=["act"])
    def dissolve(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        live = list(rooms.filter(status=Room.Status.PLAYING).values_list("pk", flat=True))
        for room_id in live:
            with changing(room_id) as table:
                upkeep.call_off(table)
        self.message_user(request, _("Matches dissolved: %d") % len(live))
