"""The words for a room's options, and for what they add up to."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine import Cards, Rules, Shape, big_shapes, bonus_for, playable, read_play
from games.engine.cards import by_rank
from games.engine.rules import DEFAULTS
from games.engine.scoring import place_points
from games.models.stored_rules import rules_from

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
    "dizha": gettext_lazy("Dizha"),
    "suit_order": gettext_lazy("Suits rank"),
    "high_runs": gettext_lazy("2s and jokers in runs"),
    "xi_accumulates": gettext_lazy("Xi add up"),
    "place_unit": gettext_lazy("Place points"),
    "tongzi_from": gettext_lazy("Lowest tongzi that pays"),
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
    "dizha": gettext_lazy("No dizha"),
    "suit_order": gettext_lazy("Suits do not rank"),
    "show_counts": gettext_lazy("Cards left not shown"),
    "spectators": gettext_lazy("No spectators"),
    "chat": gettext_lazy("No chat"),
}


def option_chips(options: Mapping[str, Any]) -> list[str]:
    """The main options, and those that differ from the standard game."""
    chips = [
        str(MODE_NAMES[options["mode"]]),
        _("%d players") % options["players"],
        _("to %d") % options["cap"] if options["cap"] else _("No cap"),
    ]
    if "turn_seconds" in options:
        chips.append(_("%d s a turn") % options["turn_seconds"] if options["turn_seconds"] else _("No clock"))
    if options["max_deals"]:
        several = _("At most %d deals") if options["cap"] else _("%d deals")
        chips.append(_("One deal") if options["max_deals"] == 1 else several % options["max_deals"])
    if options["end_reward"]:
        chips.append(_("End reward %d") % options["end_reward"])
    return chips + house_chips(options)


def house_chips(options: Mapping[str, Any]) -> list[str]:
    """The switches and the scoring that differ from the standard game."""
    chips = []
    if options["place_unit"] != DEFAULTS["place_unit"]:
        chips.append(_("Place points %d") % options["place_unit"])
    for name, label in OPTION_LABELS.items():
        if options.get(name) is False and name in _SHOWN_WHEN_OFF:
            chips.append(str(_SHOWN_WHEN_OFF[name]))
        elif options.get(name) is True and name not in _SHOWN_WHEN_OFF:
            chips.append(str(label))
    if options["tongzi_from"] != DEFAULTS["tongzi_from"]:
        chips.append(_("Tongzi pay from %s") % options["tongzi_from"])
    return chips


def rule_chips(stored: Any) -> list[str]:
    return option_chips(stored) if rules_from(stored) else [_("Its rules can't be read")]


def option_setting(name: str, value: Any) -> str:
    if name == "turn_seconds" and not value:
        return _("No clock")
    if name == "cap" and not value:
        return _("No cap")
    if name == "mode":
        value = MODE_NAMES[value]
    elif name == "max_deals" and not value:
        value = _("no limit")
    elif name != "place_unit" and (value is True or not value):
        value = _("on") if value else _("off")
    return _("%(option)s: %(value)s") % {"option": OPTION_LABELS[name], "value": value}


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
    sentences = {
        "kickers": _("Triples and planes carry no other cards."),
        "must_beat": _("Whoever can beat the table may not pass."),
        "dizha": _("There is no dizha: two of each suit are an eight-card bomb."),
        "suit_order": _("Suits do not rank: tongzi or xi of one rank are equal."),
        "high_runs": _("Pair runs go as high as %(pairs)s, and planes as high as %(planes)s.")
        % {"pairs": pair_run_top, "planes": plane_top},
        "xi_accumulates": _("Whoever takes a trick earns the bonus of every xi in it, beaten ones too."),
    }
    return {
        name: sentence
        for name, sentence in sentences.items()
        if getattr(rules, name) != DEFAULTS[name] and name not in rules.idle_options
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
