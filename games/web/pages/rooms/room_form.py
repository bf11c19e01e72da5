"""The form in which a host sets a room's rules."""

import operator
import unicodedata
from dataclasses import asdict, fields
from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from accounts.forms import NewcomerForm
from games.engine import Rules
from games.engine.rules import DEFAULTS, LIMITS, SWITCHES, TONGZI_FROM
from games.models import Room
from games.web.rule_wording import OPTION_LABELS
from games.web.wording import MODE_NAMES

STANDARD: dict[str, Any] = {
    "mode": "four_decks",
    "players": 4,
    **DEFAULTS,
    **{name: getattr(Room(), name) for name in Room.OPTIONS},
}
_STANDARD_PLAY = {**{field.name: STANDARD[field.name] for field in fields(Rules)}, "random_dealer": False}
# A regional set goes with any number of players and any length of match, so its button leaves these alone.
_SIZE_AND_LENGTH = {"players", "cap", "max_deals", "end_reward"}


def _regional_set(mode: str) -> dict[str, Any]:
    play = {**_STANDARD_PLAY, **asdict(Rules.regional(mode, 4))}
    return {name: value for name, value in play.items() if name not in _SIZE_AND_LENGTH}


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
    *((_("App rules"), name, _regional_set(mode)) for mode, name in MODE_NAMES.items()),
)
_UNFOLDED = {"mode", "players", "cap", "turn_seconds"}
_CLOCK_RANGE = (5, 300)


class NumberField(forms.IntegerField):
    """Takes what a Chinese keyboard types. Left empty, it is `blank`."""

    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    wrong = _("Type a whole number from %(low)d to %(high)d.")

    def __init__(self, low: int, high: int, blank: int | None, help_text: Any = "", **options: Any) -> None:
        # Lazy, since a form's fields are made before any language is active.
        message = lazy(operator.mod, str)(self.wrong, {"low": low, "high": high})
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
    wrong = _("Type 0, or a whole number from %(low)d to %(high)d.")

    def run_validators(self, value: int | None) -> None:
        super().run_validators(value or None)


class CapField(NumberOrZeroField):
    """0 stands for no cap, since an empty field means the usual one."""

    def prepare_value(self, value: Any) -> Any:
        return 0 if value is None else value

    def bound_data(self, data: Any, initial: Any) -> Any:
        return data or ""

    def clean(self, value: Any) -> int | None:
        cap: int = super().clean(value)
        return cap or None


def typed_digits(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def switch(help_text: Any = "", label: Any = None) -> forms.BooleanField:
    return forms.BooleanField(required=False, help_text=help_text, label=label)


def options_without_effect(options: dict[str, Any]) -> list[str]:
    game = Rules(options["mode"], options["players"], tongzi_bonus=options.get("tongzi_bonus", False))
    return [*game.idle_options, *["rated"] * (options.get("turn_seconds") == 0)]


class RulesForm(forms.Form):
    mode = forms.ChoiceField(choices=MODE_NAMES, widget=forms.RadioSelect)
    players = forms.TypedChoiceField(
        coerce=int, choices={2: _("Two"), 3: _("Three"), 4: _("Four, in pairs")}, widget=forms.RadioSelect
    )
    cap = CapField(*LIMITS["cap"], STANDARD["cap"], _("Usually 600 or 1000, or 0 for no cap."))
    turn_seconds = NumberOrZeroField(
        *_CLOCK_RANGE, STANDARD["turn_seconds"], _("5 to 300, or 0 for no clock.")
    )
    max_deals = NumberField(
        *LIMITS["max_deals"], None, _("Needed if there is no cap. Otherwise, empty for no limit.")
    )
    end_reward = NumberField(*LIMITS["end_reward"], 0, _("For the highest score. Often 100 to 500."))
    kickers = switch(_("Triples and planes may carry other cards."))
    must_beat = switch(_("Whoever can beat the table may not pass."))
    hidden_cards = switch(_("A few cards are set aside, so that nobody can count them all."))
    jokers = switch(_("Adds the six jokers. A tongzi of them earns 400."))
    tongzi_bonus = switch(_("Tongzi of K, A and 2 also earn 100, 200 and 300."))
    dizha = switch(
        _("Two of each suit of one rank make a dizha. With this off, they are an eight-card bomb.")
    )
    suit_order = switch(_("Between tongzi or xi of one rank, the higher suit wins."))
    high_runs = switch(_("Pair runs go on through the 2s and the jokers, and planes to the 2s."))
    xi_accumulates = switch(_("Whoever takes a trick earns the bonus of every xi in it, beaten ones too."))
    place_unit = NumberField(
        *LIMITS["place_unit"],
        STANDARD["place_unit"],
        _("For partners who come 1st and 3rd, and double for 1st and 2nd. Usually 60 or 80."),
    )
    tongzi_from = forms.TypedChoiceField(
        choices={rank: rank for rank in TONGZI_FROM},
        required=False,
        empty_value=STANDARD["tongzi_from"],
        widget=forms.RadioSelect,
        help_text=_("Every tongzi from this rank up to K earns 100."),
    )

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

    def clean_place_unit(self) -> int:
        unit: int = self.cleaned_data["place_unit"]
        if unit % 10:
            raise forms.ValidationError(_("Place points go in tens."))
        return unit

    def clean(self) -> dict[str, Any] | None:
        chosen = self.cleaned_data
        if all(name in chosen and chosen[name] is None for name in ("cap", "max_deals")):
            self.add_error("max_deals", _("With no cap, say how many deals to play."))
        # The page hides these, so nobody could put them right.
        for name in options_without_effect(self.options()):
            self.errors.pop(name, None)
        return super().clean()

    def options(self) -> dict[str, Any]:
        """What was chosen; a field that is wrong has its default."""
        chosen = {
            name: self.cleaned_data.get(name, STANDARD[name]) for name in STANDARD if name in self.fields
        }
        if chosen["cap"] is None and chosen["max_deals"] is None:
            chosen["cap"] = STANDARD["cap"]
        return {
            **chosen,
            **{name: STANDARD[name] for name in options_without_effect(chosen) if name in chosen},
        }

    @property
    def starts_unfolded(self) -> bool:
        """An error, or a choice kept from another room, must not go unseen. A preset shows as its button."""
        folded = (self.fields.keys() & STANDARD.keys()) - _UNFOLDED
        shown = next((play for *_words, play in PRESETS if play.items() <= self.initial.items()), {})
        usual = {**STANDARD, **shown}
        return any(name in self.errors or self.initial[name] != usual[name] for name in folded)

    @property
    def rule_switches(self) -> list[forms.BoundField]:
        return [self[name] for name in SWITCHES]

    @property
    def scoring_fields(self) -> list[forms.BoundField]:
        return [self["place_unit"], self["tongzi_from"]]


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
