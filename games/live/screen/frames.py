"""What is sent to a page: a comment that holds a JSON header, then the HTML of each slot that changed."""

import json
import time
from datetime import timedelta
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.models import Match
from games.table import Table

from .card_markup import Parts
from .overlays import Viewer
from .screens import Screen, screen_for

_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def frame(header: dict[str, Any], html: str = "") -> str:
    """Every frame carries the server's time, which the page's clocks run on."""
    text = _JSON.encode({**header, "now": int(time.time() * 1000)})
    # Escaped, so that no name can end the comment.
    return "<!--" + text.replace("<", r"\u003c").replace(">", r"\u003e") + "-->" + html


def slots(parts: Parts) -> str:
    return "".join([f'<template id="{slot}">{html}</template>' for slot, html in parts.items()])


class Feed:
    """One page's stream of frames. It remembers what the page has, and sends only the difference."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.start_over()

    def start_over(self) -> None:
        self.revision: int | None = None
        self._sent = Screen({}, {})

    def is_behind(self, revision: int) -> bool:
        return self.revision is None or self.revision < revision

    def next_frame(self, table: Table, **header: Any) -> str:
        if not self.is_behind(table.room.revision):
            return frame({"revision": self.revision, **header})
        screen, (parts, state) = screen_for(table, self.viewer), self._sent
        header["revision"], header["after"] = table.room.revision, self.revision
        header["state"] = {key: value for key, value in screen.state.items() if state.get(key, ...) != value}
        self._sent, self.revision = screen, table.room.revision
        return frame(
            header, slots({slot: html for slot, html in screen.parts.items() if html != parts.get(slot)})
        )


_LATE = timedelta(seconds=5)
_NO_MOVE_WAITS_FOR = (Match.Due.COUNSEL, Match.Due.SETTLE)


def notice_for(table: Table, language: str, site_notice: str) -> str:
    """Why the table stands still, if it does; otherwise the admins' notice."""
    due_at = table.match.due_at if table.match and table.match.due not in _NO_MOVE_WAITS_FOR else None
    if not (due_at and timezone.now() - due_at > _LATE):
        return site_notice
    with translation.override(language):
        return _("Server trouble: bots and clocks are waiting. Play will go on by itself.")
