from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import pgettext_lazy

_LABELS = {
    "redis": pgettext_lazy("checked part", "redis"),
    "database": pgettext_lazy("checked part", "database"),
    "migrations": pgettext_lazy("checked part", "migrations"),
    "disk": pgettext_lazy("checked part", "disk"),
    "worker": pgettext_lazy("checked part", "worker"),
    "rooms": pgettext_lazy("checked part", "rooms"),
    "space": pgettext_lazy("checked part", "space"),
    "backup": pgettext_lazy("checked part", "backup"),
    "site": pgettext_lazy("checked part", "site"),
    "websocket": pgettext_lazy("checked part", "websocket"),
    "certificate": pgettext_lazy("checked part", "certificate"),
    "mail": pgettext_lazy("checked part", "mail"),
    "settings": pgettext_lazy("checked part", "settings"),
    "recordings": pgettext_lazy("checked part", "recordings"),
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
