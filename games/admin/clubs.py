from django.contrib import admin

from games.models import Club, Member

from .read_only import ReadOnlyAdmin, ReadOnlyInline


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
