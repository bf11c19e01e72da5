from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from dtz_site.common.admin import ReadOnlyAdmin
from games.models import Photo

from . import photos


@admin.register(Photo)
class PhotoAdmin(ReadOnlyAdmin):
    list_display = fields = ("user", "picture")
    list_select_related = ("user",)
    search_fields = ("user__nickname", "user__username")
    actions = ("remove",)

    @admin.display(description=_("photo"))
    def picture(self, photo: Photo) -> str:
        return format_html('<img src="{}" width="96" height="96" alt="">', reverse("photo", args=[photo.key]))

    @admin.action(description=_("Remove the photos"), permissions=["act"])
    def remove(self, request: HttpRequest, chosen: QuerySet[Photo]) -> None:
        user_ids = list(chosen.values_list("user", flat=True))
        for user_id in user_ids:
            photos.remove(user_id)
        self.message_user(request, _("Photos removed: %d") % len(user_ids))
