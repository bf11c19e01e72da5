from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django import forms
from django.forms.utils import from_current_timezone
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms import NewcomerForm, NicknameField
from dtz_site.common import names
from dtz_site.common.fields import DayField, LineField, switch
from dtz_site.common.http import zone_names
from games.models import Club, Member, RuleSet, Ruling
from games.rooms.forms import RulesForm

from .models import EVENING_ENDS_AT_HOUR
from .periods import SPANS, Period
from .standings import Among
from .words import USUAL_ZONES, rule_set_name

_MOST_NOTICE_LINES = 12


def _longest(model: Any, column: str) -> int:
    return int(model._meta.get_field(column).max_length)


class TableOptionsForm(RulesForm):
    """A room's options, less those that are the same at every table of a club."""

    OFFERS = (*RulesForm.OFFERS, "random_dealer", "show_counts", "card_counter", "chat", "rated", "makes_way")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["random_dealer"].help_text = _("Otherwise whoever opened the table leads the first deal.")


class RuleSetForm(TableOptionsForm):
    name = LineField(
        label=_("Name of the rule set"),
        max_length=_longest(RuleSet, "name"),
        required=False,
        help_text=_("Left empty, it is named after its game."),
    )


class ClubNameForm(forms.Form):
    name = LineField(label=_("Name of the club"), max_length=_longest(Club, "name"))


class NewClubForm(NewcomerForm, ClubNameForm, TableOptionsForm):
    pass


class NoticeField(forms.CharField):
    widget = forms.Textarea({"rows": 4})

    def to_python(self, value: Any) -> str:
        lines = list(filter(None, map(names.visible, (value or "").splitlines())))
        if len(lines) > _MOST_NOTICE_LINES:
            raise forms.ValidationError(_("A notice can have up to %d lines.") % _MOST_NOTICE_LINES)
        return "\n".join(lines)


def _zones(others: Iterable[str]) -> dict[str, Any]:
    return USUAL_ZONES | {zone: zone for zone in sorted(set(others) - USUAL_ZONES.keys())}


class SettingsForm(ClubNameForm):
    notice = NoticeField(
        label=_("Pinned notice"),
        max_length=_longest(Club, "notice"),
        required=False,
        help_text=_("Members see it at the top of the club's page."),
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=lambda: _zones(zone_names()))
    on_approval = switch(_("Otherwise whoever has the link can join."), label=_("Newcomers need approval"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        advice = _("An evening lasts until %d in the morning there.")
        self.fields["time_zone"].help_text = advice % EVENING_ENDS_AT_HOUR

    def offer_few_zones(self) -> None:
        """With the club's own, and the reader's. Any other is still accepted."""
        own = {self["time_zone"].value(), timezone.get_current_timezone_name()} & zone_names()
        self.fields["time_zone"].widget = forms.Select(choices=list(_zones(own).items()))


class AppointmentForm(forms.Form):
    day = DayField(label=_("Day"), initial=timezone.localdate)
    time = forms.TimeField(label=_("Time"), initial="20:00", widget=forms.TimeInput({"type": "time"}))
    weekly = switch(_("On the same day, at the same time."), label=_("Every week"))

    def __init__(self, data: Any, rule_sets: Sequence[RuleSet]) -> None:
        super().__init__(data)
        self.rule_sets = {str(each.pk): each for each in rule_sets}
        if len(rule_sets) > 1:
            names = {pk: rule_set_name(each) for pk, each in self.rule_sets.items()}
            self.fields["rule_set"] = forms.ChoiceField(label=_("Rules"), choices=names)

    @property
    def chosen_rules(self) -> RuleSet:
        return self.rule_sets[self.cleaned_data.get("rule_set") or next(iter(self.rule_sets))]

    def clean(self) -> None:
        chosen, now = self.cleaned_data, timezone.now()
        if "day" in chosen and "time" in chosen:
            at = from_current_timezone(
                datetime.combine(chosen["day"], chosen["time"].replace(second=0, microsecond=0))
            )
            chosen["at"] = at.astimezone(UTC)
            if at <= now:
                self.add_error("time", _("That time has passed."))
            elif at > now + timedelta(days=366):
                self.add_error("day", _("Choose a day within a year."))


class RenameForm(forms.Form):
    name = NicknameField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].label = _("Name in the club")


class RulingForm(forms.Form):
    reason = LineField(
        label=_("Why?"),
        max_length=_longest(Ruling, "reason"),
        help_text=_("Every member sees this, with your name."),
    )
    seen = forms.IntegerField(widget=forms.HiddenInput)


class GivingForm(RulingForm):
    seat = forms.TypedChoiceField(label=_("Whose seat?"), coerce=int, widget=forms.RadioSelect)
    member = forms.TypedChoiceField(label=_("Who really played it?"), coerce=int)
    field_order = ("seat", "member")

    def offer(self, seats: Mapping[int, str], members: Iterable[Member]) -> None:
        seat: Any = self.fields["seat"]
        member: Any = self.fields["member"]
        seat.choices = seats
        member.choices = {"": "", **{each.pk: each.name for each in members}, 0: _("Nobody in the club")}


class FiguresQuery(forms.Form):
    """What an address asks for. A part that is wrong is left out."""

    period = forms.ChoiceField(choices=[(span, span) for span in SPANS], required=False)
    on = DayField(required=False)
    member = forms.IntegerField(min_value=1, max_value=2**53, required=False)
    partner = forms.IntegerField(min_value=1, max_value=2**53, required=False)
    opponent = forms.IntegerField(min_value=1, max_value=2**53, required=False)
    won = forms.BooleanField(required=False)
    page = forms.IntegerField(min_value=1, max_value=100_000, required=False)

    def __init__(self, query: Any) -> None:
        super().__init__(query)
        self.full_clean()

    def period_around(self, tonight: date, otherwise: str) -> Period:
        return Period.of(self.cleaned_data.get("period") or otherwise, self.cleaned_data.get("on") or tonight)

    def among(self) -> Among:
        return Among(**{name: self.cleaned_data[name] for name in Among._fields if name in self.cleaned_data})
