from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils.translation import gettext_noop

from accounts.phones import logged_in_user
from dtz_site import VERSION
from dtz_site.health import alerts
from dtz_site.health.checkup import examine
from dtz_site.health.findings import Level
from games.models import Match

from . import alert_pages, backup_pages, storage_pages
from .owners_pages import View, for_superusers

_OWNERS_PAGES: dict[str, View] = {
    "backups/now/": backup_pages.back_up_now,
    "backups/damaged/": backup_pages.delete_damaged,
    "backups/<str:name>": backup_pages.download,
    "storage/": storage_pages.storage,
    "storage/try/": storage_pages.try_storage,
    "storage/phrase/": storage_pages.show_phrase,
    "storage/confirm/": storage_pages.confirm_phrase,
    "storage/stop/": storage_pages.stop_sending,
    "alerts/": alert_pages.alerts_page,
    "alerts/try/": alert_pages.try_alerts,
    "alerts/remove/": alert_pages.remove_alert,
}
# Django's own Chinese lacks these, so our catalogue has them.
_UNTRANSLATED = (
    gettext_noop("Model name"),
    gettext_noop("Add link"),
    gettext_noop("Change or view list link"),
    gettext_noop("After you’ve created a user, you’ll be able to edit more user options."),
    gettext_noop("Error:"),
)


class AdminSite(admin.AdminSite):
    site_header = site_title = "打筒子"

    def get_urls(self) -> list[URLResolver | URLPattern]:
        own = [
            path(route, self.admin_view(for_superusers(view)), name=view.__name__)
            for route, view in _OWNERS_PAGES.items()
        ]
        return [*own, *super().get_urls()]

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        """With how the site is: first whatever needs an admin."""
        is_owner = logged_in_user(request).is_superuser
        worst_first = sorted(examine(settings.PUBLIC_URL, 2), key=lambda each: -list(Level).index(each.level))
        pages = _pages_of_parts(is_owner)
        lines = [(finding, pages.get(finding.part)) for finding in worst_first]
        health = {
            "version": VERSION,
            "live_tables": Match.objects.in_play().count(),
            "worst": worst_first[0].level,
            "pressing": [line for line in lines if line[0].level != Level.OK],
            "well": [line for line in lines if line[0].level == Level.OK],
        }
        owners = {**backup_pages.listing(), "has_alerts": bool(alerts.channels())} if is_owner else {}
        return super().index(request, {**health, **owners, **(extra_context or {})})


def _pages_of_parts(is_owner: bool) -> dict[str, str]:
    owners = {"outside": reverse("admin:storage"), "alerts": reverse("admin:alerts_page")}
    return {
        "rooms": f"{reverse('admin:games_room_changelist')}?fault__isempty=0",
        "reports": reverse("admin:games_message_changelist"),
        **(owners if is_owner else {}),
    }
