"""My matches, as a page and as a spreadsheet, and uploading one."""

from collections.abc import Iterator, Sequence

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.phones import logged_in_user
from dtz_site.common import limits
from dtz_site.common.fields import DayField
from dtz_site.common.http import csv_response, notice, shareable
from dtz_site.common.limits import EXPORTS, address_of
from games.engine import MAX_RECORD_BYTES
from games.history import listing, uploads
from games.models import Match, Pairing
from games.models.options import rules_from
from games.table.verdicts import notes_on
from games.words import MODE_NAMES, rule_chips

_FELLOWS_OFFERED = 60


class FilterForm(forms.Form):
    mode = forms.ChoiceField(choices=MODE_NAMES, required=False)
    players = forms.IntegerField(min_value=2, max_value=4, required=False)
    fellow = forms.IntegerField(min_value=1, max_value=2**53, required=False)
    since = DayField(label=gettext_lazy("From"), required=False)
    until = DayField(label=gettext_lazy("Up to"), required=False)
    bot = forms.IntegerField(min_value=1, max_value=2**53, required=False)
    before = forms.IntegerField(min_value=1, max_value=2**53, required=False)

    def filters(self) -> listing.Filters:
        """A field that is wrong filters nothing."""
        self.full_clean()
        return listing.Filters(
            **{name: self.cleaned_data[name] for name in listing.Filters._fields if name in self.cleaned_data}
        )


def history(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    filters, bot = form.filters(), _own_bot(request, form)
    user_id = (bot or request.user).pk
    entries, older = listing.page(user_id, filters, form.cleaned_data.get("before"))
    pairings = Pairing.objects.filter(user__in=[user_id]).order_by("-matches", "id").select_related("other")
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
        "bot": bot,
        "filters": filters,
        "is_filtered": any(filters) or bool(form.errors),
        "modes": MODE_NAMES,
        "fellows": fellows,
        "entries": [
            (
                entry,
                rule_chips(entry.match.rules)[:3],
                _marks(entry.match),
                notes_on(entry.match.results.all()),
            )
            for entry in entries
        ],
        "older": older,
    }
    return render(request, "history/list.html", context)


@login_required
def history_csv(request: HttpRequest) -> HttpResponse:
    user_id = logged_in_user(request).pk
    if not EXPORTS.allows(user_id):
        return notice(request, _("Too many downloads"), _("Too many tries. Wait a few minutes."), 429)
    form = FilterForm(request.GET)
    filters, bot = form.filters(), _own_bot(request, form)
    return csv_response(
        "dtz-history.csv", _rows(request, listing.everything(bot.pk if bot else user_id, filters))
    )


def _own_bot(request: HttpRequest, form: FilterForm) -> User | None:
    """Whose matches are asked for in place of the visitor's own."""
    bot_id = form.cleaned_data.get("bot")
    return get_object_or_404(User, pk=bot_id, owner__in=[request.user.pk]) if bot_id else None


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
        partner = rules.partner_of(seat) if rules and seat is not None else None
        yield [
            timezone.localtime(match.started_at).strftime("%Y-%m-%d %H:%M"),
            rule_chips(match.rules)[0],
            len(players),
            match.get_ending_display(),
            None if seat is None else players[seat],
            None if partner is None else players[partner],
            " / ".join(str(player) for player in players if player.index not in (seat, partner)),
            *(getattr(result, column, None) for column in figures),
            shareable(request, match.get_absolute_url()),
            _(", ").join(filter(None, [*_marks(match), notes_on(match.results.all())])),
        ]


def _marks(match: Match) -> list[str]:
    marks = {
        _("Real cards"): match.offline,
        _("competition"): hasattr(match, "board"),
        _("played on from a replay"): match.is_played_on,
        _("with the coach"): match.coached,
    }
    return [words for words, applies in marks.items() if applies]


def upload(request: HttpRequest) -> HttpResponse:
    error, detail, file = "", "", request.FILES.get("record")
    if request.method == "POST":
        if file is None:
            error = _("Choose a file first.")
        elif not limits.UPLOADS.allows(address_of(request)):
            error = _("Too many tries. Wait a few minutes.")
        else:
            try:
                return redirect("match", uploads.keep(file.read(MAX_RECORD_BYTES + 1), request.user.pk).key)
            except uploads.BadRecord as bad:
                error, detail = bad.plainly, bad.detail
    return render(
        request,
        "history/upload.html",
        {"error": error, "detail": detail, "most_bytes": MAX_RECORD_BYTES, "days": uploads.KEPT.days},
    )
