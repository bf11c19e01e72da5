from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Match, Room

from . import VERSION
from .health import parts
from .health.checkup import Level, examine

_PARTS = {
    "database": gettext_lazy("the database"),
    "disk": gettext_lazy("the disk"),
    "redis": "Redis",
    "web": gettext_lazy("the web pages"),
    "worker": gettext_lazy("the worker"),
}


class AdminSite(admin.AdminSite):
    site_header = site_title = "打筒子"

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        """With how the site is, and a warning for whatever needs an admin."""
        if aside := Room.objects.exclude(fault="").count():
            rooms = f"{reverse('admin:games_room_changelist')}?fault__isempty=0"
            text = _("Rooms set aside because their match can't be read: %d") % aside
            messages.warning(request, format_html('<a href="{}">{}</a>', rooms, text))
        if down := parts.parts_down():
            text = _("This part of the server is not working: %s. Run “dtz doctor” on it to learn more.")
            messages.error(request, text % ", ".join(str(_PARTS[part]) for part in down))
        findings = list(examine(settings.PUBLIC_URL, patience_seconds=2))
        well_being = {
            "version": VERSION,
            "live_tables": Match.objects.in_play().count(),
            "findings": findings,
            "ailing": aside or any(finding.level in (Level.WARN, Level.FAIL) for finding in findings),
        }
        return super().index(request, {**well_being, **(extra_context or {})})
