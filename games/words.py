"""The words for cards, plays, sides and options, in the active language."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.engine import Card, Play, Rules, Shape, big_shapes
from games.engine.cards import BIG_JOKER, LITTLE_JOKER, RANK_NAMES
from games.engine.modes import MODES_BY_NAME
from games.engine.rules import OPTIONS
from games.engine.scoring import bonus_table, place_points
from games.models.options import EVERY_OPTION, rules_from

MODE_NAMES = {name: gettext_lazy(mode.label) for name, mode in MODES_BY_NAME.items()}
SHAPE_NAMES = {
    Shape.SINGLE: gettext_lazy("Single"),
    Shape.PAIR: gettext_lazy("Pair"),
    Shape.PAIR_RUN: gettext_lazy("Pair run"),
    Shape.TRIPLE: gettext_lazy("Triple"),
    Shape.PLANE: gettext_lazy("Plane"),
    Shape.BOMB: gettext_lazy("Bomb"),
    Shape.DIZHA: gettext_lazy("Dizha"),
    Shape.TONGZI: gettext_lazy("Tongzi"),
    Shape.XI: gettext_lazy("Xi"),
}
SUIT_NAMES = (
    gettext_lazy("diamonds"),
    pgettext_lazy("suit", "clubs"),
    gettext_lazy("hearts"),
    gettext_lazy("spades"),
)
PLACE_NAMES = (gettext_lazy("1st out"), gettext_lazy("2nd out"), gettext_lazy("3rd out"))

_JOKER_NAMES = {LITTLE_JOKER: gettext_lazy("Little joker"), BIG_JOKER: gettext_lazy("Big joker")}
_PLAY_NAMES = {
    Shape.SINGLE: gettext_lazy("Single %(rank)s"),
    Shape.PAIR: gettext_lazy("Pair of %(rank)s"),
    Shape.PAIR_RUN: gettext_lazy("Pairs %(lowest)s–%(rank)s"),
    Shape.TRIPLE: gettext_lazy("Triple %(rank)s"),
    Shape.PLANE: gettext_lazy("Plane %(lowest)s–%(rank)s"),
    Shape.BOMB: gettext_lazy("%(count)d-card Bomb %(rank)s"),
    Shape.DIZHA: gettext_lazy("Dizha %(rank)s"),
    Shape.TONGZI: gettext_lazy("Tongzi %(rank)s"),
    Shape.XI: gettext_lazy("Xi %(rank)s"),
}
_OUR_SIDE, _THEIR_SIDE = pgettext_lazy("side", "Us"), pgettext_lazy("side", "Them")
_FEW = (pgettext_lazy("people", "1"), pgettext_lazy("people", "2"), pgettext_lazy("people", "3"))
_MAIN = ("mode", "players", "cap", "turn_seconds", "max_deals")


def rank_name(rank: int) -> str:
    return str(_JOKER_NAMES.get(rank) or RANK_NAMES[rank])


def card_name(card: Card) -> str:
    if card.rank in _JOKER_NAMES:
        return rank_name(card.rank)
    return _("%(rank)s of %(suit)s") % {"rank": rank_name(card.rank), "suit": SUIT_NAMES[card.suit]}


def play_name(play: Play) -> str:
    if play.shape is Shape.TRIPLE and len(play.cards) > 3:
        return _("Triple %(rank)s with %(kickers)d") % {
            "rank": rank_name(play.rank),
            "kickers": len(play.cards) - 3,
        }
    lowest = rank_name(play.rank - play.length + 1)
    return _PLAY_NAMES[play.shape] % {
        "rank": rank_name(play.rank),
        "lowest": lowest,
        "count": len(play.cards),
    }


def side_names(rules: Rules, names: tuple[str, ...], my_seat: int | None = None) -> list[str]:
    """Partnerships are "us" and "them" to someone who plays in one, and named otherwise."""
    if rules.players < 4:
        return list(names)
    if my_seat is None:
        return [_(" & ").join(names[side::2]) for side in range(2)]
    return [str(_OUR_SIDE if side == rules.side_of(my_seat) else _THEIR_SIDE) for side in range(2)]


def shortfall(people: int, seats: int) -> str:
    """How a table calls for players: 三缺一."""
    return _("%(have)s waiting, %(missing)s more needed") % {
        "have": _FEW[people - 1],
        "missing": _FEW[seats - people - 1],
    }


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
    elif name == "makes_way":
        value = _(EVERY_OPTION[name].choices[value])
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
        bonuses=_bonuses(rules),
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


def _bonuses(rules: Rules) -> list[tuple[str, int]]:
    lines = []
    for shape, bonuses in bonus_table(rules).items():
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
