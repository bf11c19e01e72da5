from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms import NewcomerForm
from accounts.models import User
from dtz_site.common.fields import LineField, NumberField, switch
from games.models import Competition
from games.models.occupant import BOT_LEVELS
from games.rooms.forms import RulesForm

_FURTHEST_START = timedelta(days=365)


class ArrangementsForm(forms.Form):
    """What can still be changed once entries are open."""

    starts_at = forms.DateTimeField(
        label=_("Starts at"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        help_text=_("By your phone's clock. Left empty, it starts when you say so."),
    )
    listed = switch(_("Otherwise only people with the link can enter."), label=_("Listed in the lobby"))

    def clean_starts_at(self) -> datetime | None:
        moment: datetime | None = self.cleaned_data["starts_at"]
        now = timezone.now()
        if moment and "starts_at" in self.changed_data and not now < moment < now + _FURTHEST_START:
            raise forms.ValidationError(_("Choose a time that is still to come, within a year."))
        return moment


class ManageForm(ArrangementsForm):
    deputy = forms.TypedChoiceField(
        label=_("Deputy"),
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("One of the entrants. They can do all that you can, except name a deputy."),
    )

    def __init__(self, competition: Competition, user_id: int | None, data: Any) -> None:
        initial = {
            "starts_at": competition.starts_at,
            "listed": competition.listed,
            "deputy": competition.deputy_id,
        }
        super().__init__(data, initial=initial)
        others = competition.entrants.filter(user__is_active=True).but_for(competition.organiser_id)
        named = {competition.deputy_id: str(competition.deputy)} if competition.deputy_id else {}
        deputy: Any = self.fields["deputy"]
        deputy.choices = {"": _("Nobody"), **named, **dict(others.values_list("user", "name"))}
        applies = {
            "starts_at": competition.status == Competition.Status.ENTERING,
            "listed": competition.club_id is None,
            "deputy": user_id == competition.organiser_id,
        }
        self.fields = {name: field for name, field in self.fields.items() if applies[name]}


class FormatForm(RulesForm):
    """What can be changed until the first round."""

    rounds = NumberField(1, 12, 3, label=_("Rounds"))
    seating = forms.ChoiceField(
        label=_("Tables"),
        initial="draw",
        choices={
            "draw": _("Drawn at random"),
            "swiss": _("Swiss, by the standings"),
            "pick": _("Players pick seats"),
        },
        widget=forms.RadioSelect,
    )
    bot = forms.ChoiceField(
        label=_("Bots that fill the gaps"), initial="normal", choices=BOT_LEVELS, widget=forms.RadioSelect
    )
    duplicate = switch(
        _(
            "Every table gets the same deals, and each entrant is ranked against those who held the same "
            "cards. So it needs more entrants than one table holds. The site can't stop players from telling "
            "each other what they held."
        ),
        label=_("Duplicate"),
    )
    duplicate_deals = NumberField(
        1,
        16,
        4,
        _("In duplicate. A multiple of the number of players gives everyone as many first leads."),
        label=_("Deals a round"),
    )

    @staticmethod
    def initial_of(competition: Competition) -> dict[str, Any]:
        return {
            **competition.options,
            "rounds": competition.rounds,
            "seating": "pick" if competition.pick_seats else "swiss" if competition.swiss else "draw",
            "bot": competition.bot,
            "duplicate": bool(competition.duplicate_deals),
            **({"duplicate_deals": competition.duplicate_deals} if competition.duplicate_deals else {}),
        }

    def columns(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {
            "options": self.options(),
            "rounds": chosen["rounds"],
            "pick_seats": chosen["seating"] == "pick",
            "swiss": chosen["seating"] == "swiss",
            "bot": chosen["bot"],
            "duplicate_deals": chosen["duplicate_deals"] if chosen["duplicate"] else 0,
        }


class CompetitionForm(NewcomerForm, ArrangementsForm, FormatForm):
    club = forms.TypedChoiceField(label=_("Who may enter"), coerce=int, empty_value=None, required=False)
    name = LineField(label=_("Name of the competition"), max_length=40)

    def offer_clubs(self, clubs: Mapping[int, str]) -> None:
        club: Any = self.fields["club"]
        club.choices = {"": _("Anyone with the link")} | {
            pk: _("Members of %s") % name for pk, name in clubs.items()
        }

    def clean_listed(self) -> bool:
        if self.cleaned_data["listed"] and self.data.get("club"):
            raise forms.ValidationError(
                _("A club's competition is listed on the club's page, and not in the lobby.")
            )
        return bool(self.cleaned_data["listed"])

    def save(self, organiser: User) -> Competition:
        chosen: dict[str, Any] = self.cleaned_data
        return Competition.objects.create(
            name=chosen["name"],
            organiser=organiser,
            listed=chosen["listed"],
            club_id=chosen["club"],
            starts_at=chosen["starts_at"],
            due_at=chosen["starts_at"],
            **self.columns(),
        )
