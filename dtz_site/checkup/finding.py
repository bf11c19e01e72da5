from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext_lazy

_LABELS = {
    "redis": gettext_lazy("redis"),
    "database": gettext_lazy("database"),
    "migrations": gettext_lazy("migrations"),
    "disk": gettext_lazy("disk"),
    "web": gettext_lazy("web"),
    "worker": gettext_lazy("worker"),
    "rooms": gettext_lazy("rooms"),
    "space": gettext_lazy("space"),
    "backup": gettext_lazy("backup"),
    "site": gettext_lazy("site"),
    "websocket": gettext_lazy("websocket"),
    "certificate": gettext_lazy("certificate"),
    "mail": gettext_lazy("mail"),
    "settings": gettext_lazy("settings"),
    "recordings": gettext_lazy("recordings"),
}


class Level(StrEnum):
    OK = "ok"
    SKIP = "skip"
    NOTE = "note"
    WARN = "warn"
    FAIL = "FAIL"


class Finding(NamedTuple):
    level: Level
    part: str
    text: str = ""
    remedy: str = ""

    @property
    def label(self) -> str:
        return str(_LABELS[self.part])


def verdict(part: str, problem: str, remedy: str) -> Finding:
    return Finding(Level.FAIL, part, problem, remedy) if problem else Finding(Level.OK, part)
