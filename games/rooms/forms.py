"""The form in which a host sets a room's rules."""

import json
from dataclasses import MISSING, asdict
from typing import Any

from django import forms
from django.core.validators import StepValueValidator
from django.utils.translation import gettext_lazy as _

from accounts.forms import NewcomerForm
from dtz_site.common.fields import NumberField, NumberOrZeroField, switch
from games.engine import Rules
from games.engine.option import Option
from games.engine.rules import OPTIONS, SWITCHES
from games.models import Preferences
from games.models.options import EVERY_OPTION, STANDARD
from games.words import MODE_NAMES, meaning_of

_STANDARD_PLAY = {**{name: STANDARD[name] for name in OPTIONS}, "random_dealer": False}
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


class CapField(NumberOrZeroField):
    """0 stands for no cap, since an empty field means the usual one."""

    def prepare_value(self, value: Any) -> Any:
        return 0 if value is None else value

    def bound_data(self, data: Any, initial: Any) -> Any:
        return data or ""

    def clean(self, value: Any) -> int | None:
        cap: int = super().clean(value)
        return cap or None


def options_without_effect(options: dict[str, Any]) -> list[str]:
    return [*Rules.among(options).idle_options, *["rated"] * (options.get("turn_seconds") == 0)]


def _field_for(name: str, option: Option) -> forms.Field:
    words: dict[str, Any] = {"label": _(option.label), "help_text": option.help and _(option.help)}
    if option.choices:
        return forms.TypedChoiceField(
            choices={choice: _(label) for choice, label in option.choices.items()},
            coerce=lambda text: type(STANDARD[name])(text),
            required=option.default is MISSING,
            empty_value=STANDARD[name],
            widget=forms.RadioSelect,
            **words,
        )
    if not option.limits:
        return switch(**words)
    kind = {"cap": CapField, "turn_seconds": NumberOrZeroField}.get(name, NumberField)
    field = kind(*option.limits, option.default, **words)
    if option.in_tens:
        field.validators.append(StepValueValidator(10, _(option.in_tens)))
    return field


class RulesForm(forms.Form):
    OFFERS: tuple[str, ...] = (*OPTIONS, "turn_seconds")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**STANDARD, **self.initial}
        self.fields = {name: _field_for(name, EVERY_OPTION[name]) for name in self.OFFERS} | self.fields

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
        return [self[name] for name in OPTIONS if name not in {*SWITCHES, *_SIZE_AND_LENGTH, "mode"}]

    @property
    def room_switches(self) -> list[forms.BoundField]:
        return [self[name] for name in self.OFFERS if name not in RulesForm.OFFERS]


class RoomOptionsForm(RulesForm):
    OFFERS = tuple(name for name in EVERY_OPTION if name != "makes_way")


class NewRoomForm(NewcomerForm, RoomOptionsForm):
    pass


def rules_form_context(form: RulesForm) -> dict[str, Any]:
    presets = [(name, summary, json.dumps(options)) for name, summary, options in PRESETS]
    return {
        "form": form,
        "presets": presets,
        **meaning_context(form.options() if form.is_bound else dict(form.initial)),
    }


def meaning_context(options: dict[str, Any]) -> dict[str, Any]:
    return {"meaning": meaning_of(Rules.among(options)), "without_effect": options_without_effect(options)}


class InvitationForm(forms.Form):
    name = forms.CharField(label=_("The bot's name"), max_length=40)


class PreferencesForm(forms.ModelForm):
    class Meta:
        model = Preferences
        fields = Preferences.SWITCHES
