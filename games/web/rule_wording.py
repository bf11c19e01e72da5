"""The words for a room's options, and for what they add up to."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine import Cards, Rules, Shape, big_shapes, bonus_for, playable, read_play
from games.engine.cards import by_rank
from games.engine.scoring import place_points
from games.models.rule_defaults import rules_from, with_defaults

from .wording import MODE_NAMES, SHAPE_NAMES, rank_name

OPTION_LABELS = {
    "mode": gettext_lazy("Game"),
    "players": gettext_lazy("Players"),
    "cap": gettext_lazy("Play to"),
    "turn_seconds": gettext_lazy("Seconds a turn"),
    "max_deals": gettext_lazy("Most deals"),
    "end_reward": gettext_lazy("End reward"),
    "kickers": gettext_lazy("Kickers allowed"),
    "must_beat": gettext_lazy("Must beat"),
    "hidden_cards": gettext_lazy("Hidden cards"),
    "jokers": gettext_lazy("Joker tongzi"),
    "tongzi_bonus": gettext_lazy("Tongzi bonus"),
    "random_dealer": gettext_lazy("Random first dealer"),
    "pick_seats": gettext_lazy("Pick seats"),
    "show_counts": gettext_lazy("Show cards left"),
    "card_counter": gettext_lazy("Card counter"),
    "spectators": gettext_lazy("Spectators allowed"),
    "chat": gettext_lazy("Chat"),
    "public": gettext_lazy("Listed in the lobby"),
    "rated": gettext_lazy("Rated"),
}
_SHOWN_WHEN_OFF = {
    "kickers": gettext_lazy("No kickers"),
    "show_counts": gettext_lazy("Cards left not shown"),
    "spectators": gettext_lazy("No spectators"),
    "chat": gettext_lazy("No chat"),
}


def option_chips(options: Mapping[str, Any]) -> list[str]:
    """The main options, and those that differ from the standard game."""
    options = with_defaults(options)
    chips = [
        str(MODE_NAMES[options["mode"]]),
        _("%d players") % options["players"],
        _("to %d") % options["cap"],
    ]
    if "turn_seconds" in options:
        chips.append(_("%d s a turn") % options["turn_seconds"] if options["turn_seconds"] else _("No clock"))
    if options["max_deals"]:
        chips.append(
            _("One deal") if options["max_deals"] == 1 else _("At most %d deals") % options["max_deals"]
        )
    if options["end_reward"]:
        chips.append(_("End reward %d") % options["end_reward"])
    for name, label in OPTION_LABELS.items():
        if options.get(name) is False and name in _SHOWN_WHEN_OFF:
            chips.append(str(_SHOWN_WHEN_OFF[name]))
        elif options.get(name) is True and name not in _SHOWN_WHEN_OFF:
            chips.append(str(label))
    return chips


def rule_chips(stored: Any) -> list[str]:
    return option_chips(stored) if rules_from(stored) else [_("Its rules can't be read")]


def option_setting(name: str, value: Any) -> str:
    if name == "turn_seconds" and not value:
        return _("No clock")
    if name == "mode":
        value = MODE_NAMES[value]
    elif value is True or not value:
        value = _("on") if value else _("off")
    return _("%(option)s: %(value)s") % {"option": OPTION_LABELS[name], "value": value}


class Meaning(NamedTuple):
    deck: int
    hand: int
    aside: int
    order: str
    bonuses: list[tuple[str, int]]
    place_points: str


def meaning_of(rules: Rules) -> Meaning:
    """Asked of the engine, so that what we tell people can't drift from what it enforces."""
    deck = rules.deck
    order = " < ".join(str(SHAPE_NAMES[shape]) for shape in big_shapes(rules))
    aside = len(deck) - rules.hand_size * rules.players
    return Meaning(len(deck), rules.hand_size, aside, order, _bonuses(rules, deck), place_rule(rules))


def _bonuses(rules: Rules, deck: Cards) -> list[tuple[str, int]]:
    earned: dict[Shape, dict[int, int]] = {shape: {} for shape in big_shapes(rules)}
    for rank, group in by_rank(deck).items():
        for play in (read_play(rules, cards) for cards in playable(rules, group)):
            if bonus := bonus_for(rules, play):
                earned[play.shape][rank] = bonus
    lines = []
    for shape, bonuses in earned.items():
        for bonus, same in groupby(bonuses, key=bonuses.__getitem__):
            ranks = [rank_name(rank) for rank in same]
            span = (
                "/".join(ranks)
                if len(ranks) < 3
                else _("%(low)s to %(high)s") % {"low": ranks[0], "high": ranks[-1]}
            )
            lines.append((_("%(shape)s %(ranks)s") % {"shape": SHAPE_NAMES[shape], "ranks": span}, bonus))
    return lines


def place_rule(rules: Rules) -> str:
    if rules.players < 4:
        return " / ".join(f"{points:+}" for points in place_points(rules, range(rules.players)))
    second, third = (place_points(rules, order)[0] for order in ((0, 2), (0, 1, 2)))
    return _("1st and 2nd ±%(second)d, 1st and 3rd ±%(third)d, 1st and 4th 0") % {
        "second": second,
        "third": third,
    }
