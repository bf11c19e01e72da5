"""The rules in full, their card for use at the table, and how a result is decided."""

from dataclasses import asdict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from dtz_site.common.http import HtmxRequest
from games.engine import Rules, big_shapes
from games.models import Room
from games.models.options import rules_from
from games.rooms.access import table_by_number
from games.rooms.forms import RulesForm
from games.table import Table, attendance
from games.table.policy import Arranged, Policy
from games.words import MODE_NAMES, house_chips, meaning_of, option_chips

from .card import card_of

_STANDARD = Rules("four_decks", 4)


def rules(request: HtmxRequest) -> HttpResponse:
    """With `?room=`, they are that room's own, without the games and shapes that it lacks."""
    form = RulesForm()
    context: dict[str, object] = {
        "modes": [
            (name, [meaning_of(Rules(mode, players)) for players in (2, 3, 4)])
            for mode, name in MODE_NAMES.items()
        ],
        "standard": meaning_of(_STANDARD),
        "ranks": card_of(_STANDARD).ranks,
        "big_shapes": big_shapes(_STANDARD),
        "house_rules": [*form.rule_switches, *form.scoring_fields],
        "regional_sets": [
            (name, house_chips(asdict(Rules.regional(mode, 4)))) for mode, name in MODE_NAMES.items()
        ],
    }
    room = _room_asked_for(request)
    if isinstance(room, HttpResponse):
        return room
    if room and (own := rules_from(room.rules)):
        context.update(room=room, chips=option_chips(room.options), meaning=meaning_of(own))
        context.update(ranks=card_of(own).ranks, big_shapes=big_shapes(own))
    return render(request, "rules/lesson.html" if request.htmx else "rules/page.html", context)


def card(request: HtmxRequest) -> HttpResponse:
    """With `?room=`, of that room's rules, and otherwise of the standard game."""
    room = _room_asked_for(request)
    if isinstance(room, HttpResponse):
        return room
    own = rules_from(room.rules) if room else _STANDARD
    if own is None:
        raise Http404
    context = {"room": room, "mode": MODE_NAMES[own.mode], "meaning": meaning_of(own), "card": card_of(own)}
    return render(request, "rules/card.html" if request.htmx else "rules/card_page.html", context)


def _room_asked_for(request: HtmxRequest) -> Room | HttpResponse | None:
    number = request.GET.get("room", "")[:6].replace("\0", "")
    found = table_by_number(request, number) if number else None
    return found.room if isinstance(found, Table) else found


def fair_play(request: HttpRequest) -> HttpResponse:
    context = {
        "away_minutes": attendance.ABANDONED_AFTER.seconds // 60,
        "deserted_minutes": Policy.match_waits_for.seconds // 60,
        "pause_days": Policy.longest_pause.days,
        "pause_minutes": Arranged.longest_pause.seconds // 60,
    }
    return render(request, "fair_play.html", context)
