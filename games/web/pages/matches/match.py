"""A match's page, and its record."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.links import shareable
from games.history.records import record_of
from games.models import Match, Player, Upload
from games.web.pages.pictures import PictureRow, picture_page
from games.web.screen import sheets
from games.web.screen.felt import names_of
from games.web.wording import page_language

from .match_access import Source, match_view
from .places import Place, place_after
from .playing_on import origin_of
from .review import review_context
from .story import chart_context, why_won

_DEALS_A_PAGE = 20


@match_view
def match_page(request: HttpRequest, source: Source) -> HttpResponse:
    replay, names = source.replay, names_of(page_language(), source.sitters).whole
    outcome = sheets.outcome(replay.outcome, source.places, names, source.my_seat)
    page = Paginator(range(1, replay.deal_count + 1), _DEALS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "source": source,
        "match": source.match or {"status": replay.outcome.status},
        "replay": reverse("replay", args=[source.key]),
        "link": shareable(request, request.path),
        "page": page,
        "deals": [
            sheets.deal_sheet(game, names, None) for game in map(replay.end, page) if game.to_move is None
        ],
        "why": why_won(replay, outcome["standings"]),
        "origin": origin_of(request, source),
        "my_table": source.match
        and source.match.status == Match.Status.IN_PROGRESS
        and source.my_seat is not None
        and source.match.room,
        "seat_changes": _seat_changes(source),
        "rating_changes": source.match.results.filter(rating_change__isnull=False) if source.match else [],
        **outcome,
        **(chart_context(source, names) if replay.deal_count else {}),
        **review_context(request, source),
    }
    return render(request, "history/match.html", context)


def _seat_changes(source: Source) -> list[tuple[Player, Place | None]]:
    changes = (player for player in source.players if player.arrival != Player.Arrival.START)
    return [(player, place_after(source.replay, player.since_move, player.index)) for player in changes]


@match_view
def picture(request: HttpRequest, source: Source) -> HttpResponse:
    game, match = source.replay.outcome, source.match
    outcome = sheets.outcome(game, source.places, names_of(page_language(), source.sitters).whole, None)
    rows = [
        PictureRow(
            row["place"], row["name"], _(", ").join(row["notes"]) or _parts_of(row), row["total"], row["won"]
        )
        for row in outcome["standings"]
    ]
    day = [date_format(timezone.localdate(match.started_at))] if match else []
    club = [str(match.room.club)] if match and match.room.club else []
    address = reverse("match", args=[source.key])
    return picture_page(
        request,
        title=_("The match's result") if outcome["winners"] else str(Match.Status(game.status).label),
        line=" · ".join([*club, *day, *outcome["chips"][:3]]),
        rows=rows,
        link=shareable(request, address),
        invitation=_("Scan to see the match"),
        back=address,
    )


def _parts_of(row: dict[str, Any]) -> str:
    labels = {"score": _("Score"), "bonus": _("Bonus"), "end_reward": _("End reward")}
    return " + ".join(
        f"{label} {row[part]}" for part, label in labels.items() if row[part] or part == "score"
    )


@match_view
def record(request: HttpRequest, source: Source) -> HttpResponse:
    written = record_of(source.match) if source.match else Upload.objects.get(key=source.key).record
    return JsonResponse(
        written,
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        content_type="application/json; charset=utf-8",
    )
