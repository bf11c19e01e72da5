"""The words for a room's options, and for what they add up to."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games.engine import Cards, Rules, Shape, big_shapes, bonus_for, playable, read_play
from games.engine.cards import by_rank
from games.engine.rules import OPTIONS
from games.engine.scoring import place_points
from games.models.options import EVERY_OPTION, rules_from

from .wording import MODE_NAMES, SHAPE_NAMES, rank_name

_MAIN = ("mode", "players", "cap", "turn_seconds", "max_deals")


def option_chips(options: Mapping[str, Any]) -> list[str]:
    """The main options, and those that differ from the standard game."""
    chips = [
        str(MODE_NAMES[options["mode"]]),
        _chip("players", options["players"]),
        _chip("cap", options["cap"]) if options["cap"] else _("No cap"),
    ]
    if "turn_seconds" in options:
        chips.append(
            _chip("turn_seconds", options["turn_seconds"]) if options["turn_seconds"] else _("No clock")
        )
    if options["max_deals"]:
        several = _("At most %d deals") if options["cap"] else _("%d deals")
        chips.append(_("One deal") if options["max_deals"] == 1 else several % options["max_deals"])
    return chips + house_chips(options)


def house_chips(options: Mapping[str, Any]) -> list[str]:
    """The switches and the scoring that differ from the standard game."""
    return [
        _chip(name, options[name])
        for name, option in EVERY_OPTION.items()
        if name not in _MAIN and options.get(name, option.default) != option.default
    ]


def _chip(name: str, value: Any) -> str:
    option = EVERY_OPTION[name]
    if option.is_switch:
        return _(option.chip or option.label)
    return _(option.chip) % value if option.chip else option_setting(name, value)


def rule_chips(stored: Any) -> list[str]:
    return option_chips(stored) if rules_from(stored) else [_("Its rules can't be read")]


def option_setting(name: str, value: Any) -> str:
    if name == "turn_seconds" and not value:
        return _("No clock")
    if name == "cap" and not value:
        return _("No cap")
    if name == "mode":
        value = MODE_NAMES[value]
    elif value is None:
        value = _("no limit")
    elif EVERY_OPTION[name].is_switch or (name == "end_reward" and not value):
        value = _("on") if value else _("off")
    return _("%(option)s: %(value)s") % {"option": _(EVERY_OPTION[name].label), "value": value}


class Meaning(NamedTuple):
    deck: int
    hand: int
    aside: int
    order: str
    bonuses: list[tuple[str, int]]
    place_points: str
    pair_run_top: str
    plane_top: str
    differences: dict[str, str]
    """By option: how play differs from the standard game."""


def meaning_of(rules: Rules) -> Meaning:
    """Asked of the engine, so that what we tell people can't drift from what it enforces."""
    deck = rules.deck
    order = " < ".join(str(SHAPE_NAMES[shape]) for shape in big_shapes(rules))
    aside = len(deck) - rules.hand_size * rules.players
    tops = [rank_name(min(rules.run_top(width), deck[-1].rank)) for width in (2, 3)]
    return Meaning(
        deck=len(deck),
        hand=rules.hand_size,
        aside=aside,
        order=order,
        bonuses=_bonuses(rules, deck),
        place_points=place_rule(rules),
        pair_run_top=tops[0],
        plane_top=tops[1],
        differences=_differences(rules, *tops),
    )


def _differences(rules: Rules, pair_run_top: str, plane_top: str) -> dict[str, str]:
    return {
        name: _(option.effect) % {"pairs": pair_run_top, "planes": plane_top}
        for name, option in OPTIONS.items()
        if option.effect and getattr(rules, name) != option.default and name not in rules.idle_options
    }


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
    if not rules.place_unit:
        return _("none")
    second, third = (place_points(rules, order)[0] for order in ((0, 2), (0, 1, 2)))
    return _("1st and 2nd ±%(second)d, 1st and 3rd ±%(third)d, 1st and 4th 0") % {
        "second": second,
        "third": third,
    }
