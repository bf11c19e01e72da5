"""A run of screens, packed so that a page can step through them without asking the server again."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

from .screens import Screen

_BEFORE_A_CARD = re.compile('(?=<(?:button|span) class="card)')


def reel_of(screens: Iterable[Screen]) -> dict[str, Any]:
    """A frame names a content for each slot, and a content is a list of pieces. Each is sent once."""
    pieces: dict[str, int] = {}
    contents: dict[Hashable, int] = {}
    frames = []
    for parts, state in screens:
        numbers = [contents.setdefault(content, len(contents)) for content in parts.values()]
        frames.append({"state": state, "contents": numbers})
    packed = [
        [pieces.setdefault(piece, len(pieces)) for piece in _BEFORE_A_CARD.split(str(content))]
        for content in contents
    ]
    return {"slots": list(parts), "frames": frames, "contents": packed, "pieces": list(pieces)}
