from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.forms import NewcomerForm, NicknameField
from dtz_site.common import limits, names
from dtz_site.common.fields import NumberField
from games import engine
from games.clubs import rule_sets
from games.clubs.words import rule_set_name
from games.engine.rules import OPTIONS
from games.models import Club, RuleSet
from games.rooms.forms import RulesForm
from games.words import rank_name

from . import deals
from .deals import Entered

_SEATS = 4
_LONGEST_ENTRY = 1000


class _SeatsForm(NewcomerForm):
    """A subclass says by which rules they play."""

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(request, *args, **kwargs)
        for seat in range(1, _SEATS + 1):
            field = self.fields[f"seat{seat}"] = NicknameField(required=False)
            field.label, field.widget = _("Seat %d") % seat, forms.TextInput({"autocomplete": "off"})

    @property
    def seat_fields(self) -> list[forms.BoundField]:
        return [self[f"seat{seat}"] for seat in range(1, _SEATS + 1)]

    def rule_set(self) -> RuleSet | None:
        return None

    def rules(self) -> engine.Rules:
        raise NotImplementedError

    def seated(self) -> list[str]:
        return [self.cleaned_data[field.name] for field in self.seat_fields[: self.rules().players]]

    def clean(self) -> dict[str, Any] | None:
        cleaned = super().clean()
        if self.errors:
            return cleaned
        looks, players = set(), self.rules().players
        for seat, field in enumerate(self.seat_fields):
            look = names.skeleton(self.cleaned_data[field.name])
            if seat >= players and look:
                self.add_error(field.name, _("These rules are for %d players.") % players)
            elif seat < players and not look:
                self.add_error(field.name, _("Who sits here?"))
            elif look and look in looks:
                self.add_error(field.name, _("That name already has a seat."))
            looks.add(look)
        return cleaned


class OwnRulesForm(_SeatsForm, RulesForm):
    OFFERS = tuple(OPTIONS)

    def rules(self) -> engine.Rules:
        return engine.Rules.among(self.options())


class ClubRulesForm(_SeatsForm):
    def __init__(self, request: HttpRequest, club: Club, *args: Any, **kwargs: Any) -> None:
        super().__init__(request, *args, **kwargs)
        self.rule_sets = rule_sets.in_use(club).in_bulk()
        self.fields["rule_set"] = forms.TypedChoiceField(
            label=_("Rules"),
            coerce=int,
            choices={pk: rule_set_name(each) for pk, each in self.rule_sets.items()},
            widget=forms.RadioSelect,
        )
        self.fields["players"] = RulesForm().fields["players"]
        if self.initial.get("rule_set") not in self.rule_sets:
            self.initial["rule_set"] = min(self.rule_sets)
        self.initial.setdefault("players", self.rule_sets[self.initial["rule_set"]].options["players"])

    def rule_set(self) -> RuleSet:
        return self.rule_sets[self.cleaned_data["rule_set"]]

    def rules(self) -> engine.Rules:
        """With however many have come."""
        return engine.Rules.among(self.rule_set().options | {"players": self.cleaned_data["players"]})


class WhichDealForm(forms.Form):
    deal = forms.IntegerField(min_value=1, max_value=limits.DEALS_A_SHEET + 1)
    replaces = forms.CharField(required=False, strip=False, max_length=2 * _LONGEST_ENTRY)


class DealForm(WhichDealForm):
    order = forms.CharField(required=False, max_length=2 * _SEATS)
    bonuses = forms.CharField(required=False, max_length=_LONGEST_ENTRY)

    def __init__(self, rules: engine.Rules, data: Any) -> None:
        super().__init__(data)
        self.rules, self.in_deck = rules, engine.card_points(rules.deck)
        for side in range(rules.sides):
            self.fields[f"points{side}"] = NumberField(0, 9999, None)

    def clean_order(self) -> tuple[int, ...]:
        orders = {" ".join(map(str, order)): order for order in deals.finish_orders(self.rules)}
        if self.cleaned_data["order"] not in orders:
            raise forms.ValidationError(_("Tap the players in the order in which they went out."))
        return orders[self.cleaned_data["order"]]

    def clean_bonuses(self) -> tuple[deals.Bonus, ...]:
        possible, tapped = (
            {str(each): each for each in deals.possible_bonuses(self.rules)},
            self.cleaned_data["bonuses"],
        )
        if not possible.keys() >= set(tapped.split()):
            raise forms.ValidationError(_("That earns no bonus in this game."))
        bonuses = tuple(sorted(possible[each] for each in tapped.split()))
        if rank := deals.rank_past_the_deck(self.rules, bonuses):
            raise forms.ValidationError(
                _("The deck has too few cards of %s for all these bonuses.") % rank_name(rank)
            )
        return bonuses

    def clean(self) -> dict[str, Any] | None:
        if self.errors:
            return None
        points = self._points()
        if None in points:
            raise forms.ValidationError(_("Enter each side's card points, even if they are 0."))
        if any(each % 5 for each in points):
            raise forms.ValidationError(_("Card points go in fives: 5 for a 5, and 10 for a 10 or a K."))
        if sum(points) > self.in_deck:
            words = _("That makes %(sum)d card points, but the whole deck holds only %(most)d.")
            raise forms.ValidationError(words % {"sum": sum(points), "most": self.in_deck})
        return None

    def entered(self) -> Entered:
        return Entered(self.cleaned_data["order"], self._points(), self.cleaned_data["bonuses"])

    def _points(self) -> tuple[Any, ...]:
        return tuple(self.cleaned_data[f"points{side}"] for side in range(self.rules.sides))
