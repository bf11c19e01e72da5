"""The page that says how a result is decided."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.table import attendance, upkeep
from games.table.policy import Arranged, Policy


def fair_play(request: HttpRequest) -> HttpResponse:
    context = {
        "away_minutes": attendance.ABANDONED_AFTER.seconds // 60,
        "deserted_minutes": upkeep.DESERTED_MATCH_LIMIT.seconds // 60,
        "pause_days": Policy.longest_pause.days,
        "pause_minutes": Arranged.longest_pause.seconds // 60,
    }
    return render(request, "fair_play.html", context)
