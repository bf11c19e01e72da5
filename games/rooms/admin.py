from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from dtz_site.common.admin import ReadOnlyAdmin, ReadOnlyInline
from dtz_site.common.db import unhurried
from games.models import Message, Room, Seat
from games.models.options import rules_from
from games.table import changing, damage, upkeep
from games.words import option_chips, rule_chips


class SeatInline(ReadOnlyInline):
    model = Seat
    fk_name = "room"
    fields = ("index", "name", "user", "bot")


@admin.register(Room)
class RoomAdmin(ReadOnlyAdmin):
    list_display = ("number", "status", "game", "seated", "created_at")
    list_filter = ("status", "public", "rated", ("fault", admin.EmptyFieldListFilter))
    search_fields = ("number__exact", "seats__name")
    fields = ("number", "status", "game", "host", "match", "created_at", "fault")
    inlines = (SeatInline,)
    actions = ("close", "dissolve", "bring_back")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return super().get_queryset(request).exclude(number="").prefetch_related("seats")

    @admin.display(description=_("rules"))
    def game(self, room: Room) -> str:
        chips = option_chips(room.options) if rules_from(room.rules) else rule_chips(room.rules)
        return room.fault or " · ".join(chips)

    @admin.display(description=_("players"))
    def seated(self, room: Room) -> str:
        return " · ".join(map(str, room.seats.all()))

    @admin.action(description=_("Close the waiting room"), permissions=["act"])
    def close(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        closed = 0
        for room_id in unhurried(chosen := list(rooms.values_list("pk", flat=True))):
            with changing(room_id) as table:
                if table.room.status == Room.Status.WAITING:
                    upkeep.close(table)
                    closed += 1
        if closed:
            self.message_user(request, _("Rooms closed: %d") % closed)
        if closed < len(chosen):
            text = _("Only a waiting room can be closed. Dissolve a match in play first.")
            self.message_user(request, text, messages.WARNING)

    @admin.action(description=_("Dissolve the match in play"), permissions=["act"])
    def dissolve(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        live = list(rooms.filter(Q(status=Room.Status.PLAYING) | ~Q(fault="")).values_list("pk", flat=True))
        for room_id in unhurried(live):
            with changing(room_id) as table:
                upkeep.call_off(table)
        self.message_user(request, _("Matches dissolved: %d") % len(live))

    @admin.action(description=_("Bring back a room that was set aside"), permissions=["act"])
    def bring_back(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        aside = list(rooms.exclude(fault=""))
        for room in unhurried(aside):
            with changing(room.pk) as table:
                is_back = damage.bring_back(table)
            if is_back:
                self.message_user(request, _("Room %s is back.") % room)
            else:
                self.message_user(request, _("Room %s still can't be replayed.") % room, messages.ERROR)
        if not aside:
            self.message_user(request, _("None of those rooms is set aside."), messages.WARNING)


@admin.register(Message)
class ReportedChatAdmin(ReadOnlyAdmin):
    """Only what was reported: the rest of a room's chat is its own business."""

    list_display = fields = ("said", "name", "user", "room", "at")
    list_display_links = ("name",)
    list_select_related = ("user", "room")
    search_fields = ("text", "name")
    actions = ("mute", "dismiss")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        return super().get_queryset(request).filter(reported=True)

    @admin.display(description=_("text"))
    def said(self, message: Message) -> str:
        if not message.seconds:
            return str(message)
        player = '<audio controls preload="none" src="{}"></audio>'
        return format_html(player, reverse("reported_speech", args=[message.pk]))

    @admin.action(description=_("Mute the senders, and close the reports"), permissions=["act"])
    def mute(self, request: HttpRequest, reported: QuerySet[Message]) -> None:
        muted = User.objects.filter(pk__in=reported.values("user")).update(is_muted=True)
        self.message_user(request, _("Users muted: %d") % muted)
        self.dismiss(request, reported.exclude(user=None))

    @admin.action(description=_("Dismiss the reports"), permissions=["act"])
    def dismiss(self, request: HttpRequest, reported: QuerySet[Message]) -> None:
        self.message_user(request, _("Reports closed: %d") % reported.count())
        reported.filter(user=None).delete()
        reported.update(reported=False)
