"""What a page sends: one JSON object that names an action. Nothing in it is trusted."""

import json
import time
from typing import Any

from django.utils.translation import gettext as _

from games import engine
from games.table import Refused
from games.web.limits import FRAME_CHARACTERS


class Malformed(Refused):
    def __init__(self) -> None:
        super().__init__(_("The server did not understand that. Reload the page."))


class Request:
    def __init__(self, text: str | None, user_id: int) -> None:
        """Raises Malformed, as do the readers of its fields."""
        try:
            fields = json.loads(text) if text and len(text) <= FRAME_CHARACTERS else None
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise Malformed
        self._fields: dict[str, Any] = fields
        self.user_id, self.received_at = user_id, time.monotonic()
        self.action = self.text("action")
        self.id = self.number("id", 0)

    def text(self, name: str) -> str:
        value = self._fields.get(name, "")
        if not isinstance(value, str):
            raise Malformed
        return value

    def number(self, name: str, default: int | None = None) -> int:
        value = self._fields.get(name, default)
        # Buttons keep their values in data attributes, as text.
        if isinstance(value, str) and value.isascii() and value.isdigit():
            value = int(value)
        if type(value) is not int or not 0 <= value < 2**53:
            raise Malformed
        return value

    def flag(self, name: str) -> bool:
        return self._fields.get(name) in (True, "true")

    def cards(self) -> engine.Cards:
        try:
            return engine.parse_cards(self.text("cards"))
        except ValueError:
            raise Malformed from None
