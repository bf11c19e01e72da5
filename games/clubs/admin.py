from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.phones import logged_in_user
from dtz_site.common.admin import ReadOnlyAdmin, ReadOnlyInline
from games.models import Club, Member

from . import membership


class MemberInline(ReadOnlyInline):
    model = Member
    fields = ("name", "user", "status", "is_steward")


@admin.register(Club)
class ClubAdmin(ReadOnlyAdmin):
    list_display = ("name", "on_approval", "created_at")
    fields = (*list_display, "time_zone", "notice")
    search_fields = ("name", "members__name")
    inlines = (MemberInline,)
    # Its link is its members' secret.
    view_on_site = False
    actions = ("reopen",)

    @admin.action(
        description=_("Reopen a club that everyone has left, with me as steward"), permissions=["act"]
    )
    def reopen(self, request: HttpRequest, clubs: QuerySet[Club]) -> None:
        for club in clubs[:10]:
            if membership.reopen(club.pk, logged_in_user(request)):
                text = (
                    _("%s is open again. Let its people in there, and make one of them a steward.")
                    % club.name
                )
                self.message_user(request, format_html('<a href="{}">{}</a>', club.get_absolute_url(), text))
            else:
                self.message_user(request, _("%s has a steward.") % club.name, messages.WARNING)
