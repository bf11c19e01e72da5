"""One line of the site's health, as the doctor, the admin's first page and an alert all tell it."""

from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

_LABELS = {
    "redis": _("redis"),
    "database": _("database"),
    "migrations": _("migrations"),
    "disk": _("disk"),
    "web": _("web"),
    "worker": _("worker"),
    "rooms": _("rooms"),
    "reports": _("reports"),
    "space": _("space"),
    "backup": _("backup"),
    "old backups": _("backup"),
    "outside": _("outside copy"),
    "alerts": _("alerts"),
    "site": _("site"),
    "websocket": _("websocket"),
    "certificate": _("certificate"),
    "mail": _("mail"),
    "settings": _("settings"),
    "recordings": _("recordings"),
}


class Level(StrEnum):
    OK = "ok"
    SKIP = "skip"
    NOTE = "note"
    RISK = "risk"
    WARN = "warn"
    FAIL = "FAIL"


class Finding(NamedTuple):
    level: Level
    part: str
    text: str
    """What is so. With `remedy`, it is for an owner who is no programmer, and may be sent in an alert."""
    remedy: str = ""
    technical: tuple[str, ...] = ()
    """Other programs' words, and what to type. They may hold anything, so they stay on this machine."""

    @property
    def label(self) -> str:
        return str(_LABELS[self.part])

    @property
    def is_bad(self) -> bool:
        return self.level in (Level.WARN, Level.FAIL)


RESTART = _("Restart the server from your provider's app. No move is lost.")
ASK_FOR_HELP = _("Show the details to whoever installed the site.")
FREE_SPACE = _("Enlarge the disk in your provider's app, or have files deleted from it.")
