from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import NewcomerForm
from accounts.models import User
from games.models import Competition
from games.models.occupant import BOT_LEVELS
from games.web.pages.fields import LineField
from games.web.pages.rooms.room_form import NumberField, RulesForm, switch


class CompetitionForm(NewcomerForm, RulesForm):
    name = LineField(label=_("Name of the competition"), max_length=40)
    rounds = NumberField(1, 12, 3, label=_("Rounds"))
    seating = forms.ChoiceField(
        label=_("Tables"),
        initial="draw",
        choices={"draw": _("Drawn at random"), "pick": _("Players pick seats")},
        widget=forms.RadioSelect,
    )
    bot = forms.ChoiceField(
        label=_("Bots that fill the gaps"), initial="normal", choices=BOT_LEVELS, widget=forms.RadioSelect
    )
    duplicate = switch(
        _(
            "Every table gets the same deals, and each entrant is ranked against those who held the same "
            "cards. The site can't stop players from telling each other what they held."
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

    def save(self, organiser: User) -> Competition:
        chosen: dict[str, Any] = self.cleaned_data
        return Competition.objects.create(
            name=chosen["name"],
            organiser=organiser,
            options=self.options(),
            rounds=chosen["rounds"],
            pick_seats=chosen["seating"] == "pick",
            bot=chosen["bot"],
            duplicate_deals=chosen["duplicate_deals"] if chosen["duplicate"] else 0,
        )
