"""My matches, as a page and as a spreadsheet."""

from collections.abc import Iterator, Sequence

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.links import shareable
from accounts.views import logged_in_user
from games import limits
from games.history import listing
from games.models import Pairing
from games.models.stored_rules import rules_from
from games.web.pages.fields import DayField
from games.web.pages.rooms.room_access import notice
from games.web.pages.spreadsheets import csv_response
from games.web.result_wording import notes_on
from games.web.rule_wording import rule_chips
from games.web.wording import MODE_NAMES

_FELLOWS_OFFERED = 60


class FilterForm(forms.Form):
    mode = forms.ChoiceField(choices=MODE_NAMES, required=False)
    players = forms.IntegerField(min_value=2, max_value=4, required=False)
    fellow = forms.IntegerField(min_value=1, max_value=2**53, required=False)
    since = DayField(label=gettext_lazy("From"), required=False)
    until = DayField(label=gettext_lazy("Up to"), required=False)
    before = forms.IntegerField(min_value=1, max_value=2**53, required=False)

    def filters(self) -> listing.Filters:
        """A field that is wrong filters nothing."""
        self.full_clean()
        return listing.Filters(
            **{name: self.cleaned_data[name] for name in listing.Filters._fields if name in self.cleaned_data}
        )


def history(request: HttpRequest) -> HttpResponse:
    user_id, form = request.user.pk or 0, FilterForm(request.GET)
    filters = form.filters()
    entries, older = listing.page(user_id, filters, form.cleaned_data.get("before"))
    pairings = Pairing.objects.filter(user_id=user_id).order_by("-matches", "id").select_related("other")
    fellows = {pairing.other_id: pairing.other.name for pairing in pairings[:_FELLOWS_OFFERED]}
    for entry in entries:
        fellows.update(
            {
                player.user_id: player.name
                for player in entry.players
                if player.user_id and player.user_id != user_id
            }
        )
    context = {
        "form": form,
        "filters": filters,
        "is_filtered": any(filters) or bool(form.errors),
        "modes": MODE_NAMES,
        "fellows": fellows,
        "entries": [
            (entry, rule_chips(entry.match.rules)[:3], notes_on(entry.match.results.all()))
            for entry in entries
        ],
        "older": older,
    }
    return render(request, "history/list.html", context)


@login_required
def history_csv(request: HttpRequest) -> HttpResponse:
    user_id = logged_in_user(request).pk
    if not limits.EXPORTS.allows(user_id):
        return notice(request, _("Too many downloads"), _("Too many tries. Wait a few minutes."), 429)
    return csv_response(
        "dtz-history.csv", _rows(request, listing.everything(user_id, FilterForm(request.GET).filters()))
    )


def _rows(request: HttpRequest, entries: Iterator[listing.Entry]) -> Iterator[Sequence[object]]:
    figures = {
        "place": _("Place"),
        "score": _("Score"),
        "bonus": _("Bonus"),
        "end_reward": _("End reward"),
        "total": _("Total"),
        "rating_change": _("Rating change"),
    }
    yield [
        _("Date"),
        _("Game"),
        _("Players"),
        _("Status"),
        _("Me"),
        _("Partner"),
        _("Opponents"),
        *figures.values(),
        _("Link"),
        _("Notes"),
    ]
    for match, players, seat, result in entries:
        rules = rules_from(match.rules)
        partner = rules.partner_of(seat) if rules else None
        yield [
            timezone.localtime(match.started_at).strftime("%Y-%m-%d %H:%M"),
            rule_chips(match.rules)[0],
            len(players),
            match.get_status_display(),
            players[seat],
            None if partner is None else players[partner],
            " / ".join(str(player) for player in players if player.index not in (seat, partner)),
            *(getattr(result, column, None) for column in figures),
            shareable(request, match.get_absolute_url()),
            _(", ").join(
                filter(None, [_("with the coach") if match.coached else "", notes_on(match.results.all())])
            ),
        ]
