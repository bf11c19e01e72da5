from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models import Message

from .read_only import ReadOnlyAdmin


@admin.register(Message)
class ReportedChatAdmin(ReadOnlyAdmin):
    """Only what was reported: the rest of a room's chat is its own business."""

    list_display = fields = ("text", "name", "user", "room", "at")
    list_select_related = ("user", "room")
    search_fields = ("text", "name")
    actions = ("mute", "dismiss")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        return super().get_queryset(request).filter(reported=True)

    @admin.action(description=_("Mute the senders"), permissions=["act"])
    def mute(self, request: HttpRequest, reported: QuerySet[Message]) -> None:
        muted = User.objects.filter(pk__in=reported.values("user")).update(is_muted=True)
        self.message_user(request, _("Users muted: %d") % muted)

    @admin.action(description=_("Dismiss the reports"), permissions=["act"])
    def dismiss(self, request: HttpRequest, reported: QuerySet[Message]) -> None:
        reported.filter(user=None).delete()
        reported.update(reported=False)
