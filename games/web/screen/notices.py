"""What the bar over a table says."""

from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.table import Table

_LATE = timedelta(seconds=5)


def notice_for(table: Table, language: str, site_notice: str) -> str:
    """Why the table stands still, if it does; otherwise the admins' notice."""
    if not (table.match and table.match.due_at and timezone.now() - table.match.due_at > _LATE):
        return site_notice
    with translation.override(language):
        return _("Server trouble: bots and clocks are waiting. Play will go on by itself.")
