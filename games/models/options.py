"""What a host chooses: the engine's rules, and the options that are columns of a room."""

from typing import Any

from django.utils.translation import gettext_noop as _

from games.engine import Rules
from games.engine.option import Option
from games.engine.rules import DEFAULTS, OPTIONS

ROOM_OPTIONS = {
    "turn_seconds": Option(
        60, _("Seconds a turn"), _("5 to 300, or 0 for no clock."), chip=_("%d s a turn"), limits=(5, 300)
    ),
    "public": Option(
        False, _("Listed in the lobby"), _("Otherwise only people with the link or the number can join.")
    ),
    "rated": Option(False, _("Rated"), _("Counts only if every seat holds a signed-up player.")),
    "random_dealer": Option(False, _("Random first dealer"), _("Otherwise the host leads the first deal.")),
    "pick_seats": Option(False, _("Pick seats"), _("Otherwise people sit in the order in which they join.")),
    "spectators": Option(True, _("Spectators allowed"), _("They see no hands."), chip=_("No spectators")),
    "chat": Option(True, _("Chat"), chip=_("No chat")),
    "show_counts": Option(
        True,
        _("Show cards left"),
        _("Everyone sees how many cards each player holds."),
        chip=_("Cards left not shown"),
    ),
    "card_counter": Option(
        False, _("Card counter"), _("Everyone can look up which cards they have not seen.")
    ),
    # Only a club's table keeps a line.
    "makes_way": Option(
        "longest",
        _("Who makes way"),
        _("After a match, when others are waiting to play."),
        choices={
            "longest": _("Whoever has played longest"),
            "losers": _("The losers"),
            "nobody": _("Nobody makes way"),
        },
    ),
}
EVERY_OPTION = {**OPTIONS, **ROOM_OPTIONS}
STANDARD: dict[str, Any] = {
    "mode": "four_decks",
    "players": 4,
    **DEFAULTS,
    **{name: option.default for name, option in ROOM_OPTIONS.items()},
}


def rules_from(stored: Any) -> Rules | None:
    """None if what was stored is damaged. A list of many rooms or matches must not fail for one."""
    try:
        return Rules(**stored)
    except (TypeError, ValueError):
        return None
