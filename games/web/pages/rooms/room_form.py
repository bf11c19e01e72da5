"""The form in which a host sets a room's rules."""

import operator
import unicodedata
from dataclasses import MISSING, fields
from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from accounts.forms import NewcomerForm
from games.engine import Rules
from games.engine.rules import LIMITS
from games.models import Room
from games.web.rule_wording import OPTION_LABELS
from games.web.wording import MODE_NAMES

STANDARD: dict[str, Any] = {
    "mode": "four_decks",
    "players": 4,
    **{field.name: field.default for field in fields(Rules) if field.default is not MISSING},
    **{name: getattr(Room(), name) for name in Room.OPTIONS},
}
_STANDARD_PLAY = {**{field.name: STANDARD[field.name] for field in fields(Rules)}, "random_dealer": False}
PRESETS = (
    (_("Standard"), _("Four decks, two against two"), _STANDARD_PLAY),
    (
        _("Shaoyang"),
        _("Three decks, three players"),
        {
            **_STANDARD_PLAY,
            "mode": "three_decks",
            "players": 3,
            "hidden_cards": True,
            "must_beat": True,
            "random_dealer": True,
        },
    ),
    (_("Quick game"), _("Just one deal"), {**_STANDARD_PLAY, "max_deals": 1}),
)
_UNFOLDED = {"mode", "players", "cap", "turn_seconds"}
_CLOCK_RANGE = (5, 300)


class NumberField(forms.IntegerField):
    """Takes what a Chinese keyboard types. Left empty, it is `blank`."""

    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})

    def __init__(self, low: int, high: int, blank: int | None, help_text: Any = "", **options: Any) -> None:
        # Lazy, since a form's fields are made before any language is active.
        wrong = _("Type a whole number from %(low)d to %(high)d.")
        message = lazy(operator.mod, str)(wrong, {"low": low, "high": high})
        super().__init__(
            min_value=low,
            max_value=high,
            required=False,
            initial=blank,
            help_text=help_text,
            error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), message),
            **options,
        )

    def to_python(self, value: Any) -> int | None:
        number = super().to_python(typed_digits("" if value is None else str(value)))
        return self.initial if number is None else number


class NumberOrZeroField(NumberField):
    def run_validators(self, value: int | None) -> None:
        super().run_validators(value or None)


def typed_digits(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def switch(help_text: Any = "", label: Any = None) -> forms.BooleanField:
    return forms.BooleanField(required=False, help_text=help_text, label=label)


def options_without_effect(options: dict[str, Any]) -> list[str]:
    has_effect = {
        "hidden_cards": Rules(options["mode"], options["players"]).can_hide_cards,
        "jokers": options["mode"] == "three_decks",
        "tongzi_bonus": options["mode"] == "happy_xi",
        "rated": options.get("turn_seconds") != 0,
    }
    return [name for name, matters in has_effect.items() if not matters]


class RulesForm(forms.Form):
    mode = forms.ChoiceField(choices=MODE_NAMES, widget=forms.RadioSelect)
    players = forms.TypedChoiceField(
        coerce=int, choices={2: _("Two"), 3: _("Three"), 4: _("Four, in pairs")}, widget=forms.RadioSelect
    )
    cap = NumberField(*LIMITS["cap"], STANDARD["cap"], _("Usually 600 or 1000."))
    turn_seconds = NumberOrZeroField(
        *_CLOCK_RANGE, STANDARD["turn_seconds"], _("5 to 300, or 0 for no clock.")
    )
    max_deals = NumberField(*LIMITS["max_deals"], None, _("Empty for no limit."))
    end_reward = NumberField(*LIMITS["end_reward"], 0, _("For the highest score. Often 100 to 500."))
    kickers = switch(_("Triples and planes may carry other cards."))
    must_beat = switch(_("Whoever can beat the table may not pass."))
    hidden_cards = switch(_("A few cards are set aside, so that nobody can count them all."))
    jokers = switch(_("Adds the six jokers. A tongzi of them earns 400."))
    tongzi_bonus = switch(_("Tongzi of K, A and 2 also earn 100, 200 and 300."))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**STANDARD, **self.initial}
        for name in self.fields.keys() & OPTION_LABELS.keys():
            self.fields[name].label = OPTION_LABELS[name]

    def clean_end_reward(self) -> int:
        reward: int = self.cleaned_data["end_reward"]
        if reward % 10:
            raise forms.ValidationError(_("The end reward goes in tens."))
        return reward

    def options(self) -> dict[str, Any]:
        """What was chosen; a field that is wrong has its default."""
        chosen = {
            name: self.cleaned_data.get(name, STANDARD[name]) for name in STANDARD if name in self.fields
        }
        return {**chosen, **{name: False for name in options_without_effect(chosen) if name in chosen}}

    @property
    def starts_unfolded(self) -> bool:
        """An error, or a choice kept from another room, must not go unseen."""
        folded = (self.fields.keys() & STANDARD.keys()) - _UNFOLDED
        return any(name in self.errors or self.initial[name] != STANDARD[name] for name in folded)

    @property
    def rule_switches(self) -> list[forms.BoundField]:
        return [self[option.name] for option in fields(Rules) if isinstance(option.default, bool)]


class RoomOptionsForm(RulesForm):
    random_dealer = switch(_("Otherwise the host leads the first deal."))
    pick_seats = switch(_("Otherwise people sit in the order in which they join."))
    show_counts = switch(_("Everyone sees how many cards each player holds."))
    card_counter = switch(_("Everyone can look up which cards they have not seen."))
    spectators = switch(_("They see no hands."))
    chat = switch()
    public = switch(_("Otherwise only people with the link or the number can join."))
    rated = switch(_("Counts only if every seat holds a signed-up player."))

    @property
    def room_switches(self) -> list[forms.BoundField]:
        return [self[name] for name in Room.OPTIONS if name != "turn_seconds"]


class NewRoomForm(NewcomerForm, RoomOptionsForm):
    pass
