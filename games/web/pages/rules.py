"""The page that teaches the game."""

from dataclasses import asdict

from django.http import HttpResponse
from django.shortcuts import render

from accounts.http import HtmxRequest
from games.engine import Rules
from games.models.rule_defaults import rules_from
from games.table import Table
from games.web.rule_wording import house_chips, meaning_of, option_chips
from games.web.wording import MODE_NAMES

from .rooms.room_access import table_by_number
from .rooms.room_form import RulesForm


def rules(request: HtmxRequest) -> HttpResponse:
    """With `?room=`, it starts with that room's own rules."""
    form = RulesForm()
    context: dict[str, object] = {
        "modes": [
            (name, [meaning_of(Rules(mode, players)) for players in (2, 3, 4)])
            for mode, name in MODE_NAMES.items()
        ],
        "standard": meaning_of(Rules("four_decks", 4)),
        "house_rules": [*form.rule_switches, *form.scoring_fields],
        "regional_sets": [
            (name, house_chips(asdict(Rules.regional(mode, 4)))) for mode, name in MODE_NAMES.items()
        ],
    }
    if number := request.GET.get("room", "")[:6].replace("\0", ""):
        table = table_by_number(request, number)
        if not isinstance(table, Table):
            return table
        room = table.room
        if own := rules_from(room.rules):
            context.update(room=room, chips=option_chips(room.options), meaning=meaning_of(own))
    return render(request, "rules/lesson.html" if request.htmx else "rules/page.html", context)
