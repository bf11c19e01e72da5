"""A match's page, with why it was won and its turning points; its picture; and its record."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from dtz_site.common.charts import Point, line_chart
from dtz_site.common.fragments import page_language
from dtz_site.common.http import json_file, shareable
from games.history.course import Cause, Step, course_of, lead_taken_for_good, turning_points
from games.history.pictures import club_marks, result_picture
from games.history.records import Occupancy, record_of
from games.history.replays import Replay
from games.live.screen import sheets
from games.live.screen.felt import names_of
from games.models import Match, Player, Upload
from games.words import play_name, side_names

from .access import Source, match_view
from .places import Place, place_after
from .replay import origin_of
from .review import review_context

_DEALS_A_PAGE = 20


@match_view
def match_page(request: HttpRequest, source: Source) -> HttpResponse:
    replay, names = source.replay, names_of(page_language(), source.sitters).whole
    outcome = _result_card(source, source.my_seat)
    page = Paginator(range(1, replay.deal_count + 1), _DEALS_A_PAGE).get_page(request.GET.get("page"))
    deals = [sheets.deal_sheet(game, names, None) for game in map(replay.end, page) if game.to_move is None]
    context = {
        "source": source,
        "match": source.particulars,
        "replay": reverse("replay", args=[source.key]),
        "link": shareable(request, request.path),
        "page": page,
        "deals": deals,
        "has_bonuses": any(
            line.trick.bonus or line.lost_bonuses for deal in deals for line in deal["tricks"]
        ),
        "why": why_won(replay, outcome["standings"]),
        "origin": origin_of(request, source),
        "my_table": source.match
        and source.match.status == Match.Status.IN_PROGRESS
        and source.my_seat is not None
        and source.match.room,
        "seat_changes": _seat_changes(source),
        "is_rated": any(each.rating_change is not None for each in source.outcome.seats),
        **outcome,
        **(chart_context(source, names) if replay.deal_count else {}),
        **review_context(request, source),
    }
    return render(request, "history/match.html", context)


def _result_card(source: Source, my_seat: int | None) -> dict[str, Any]:
    names = names_of(page_language(), source.sitters).whole
    occupancies = [(each.seat, each.name) for each in source.particulars.occupancies]
    return sheets.result_card(source.replay.outcome, source.outcome, names, my_seat, occupancies)


def _seat_changes(source: Source) -> list[tuple[Occupancy, Place | None]]:
    changes = (each for each in source.particulars.occupancies if each.arrival != Player.Arrival.START)
    return [(each, place_after(source.replay, each.since_move, each.seat)) for each in changes]


@match_view
def picture(request: HttpRequest, source: Source) -> HttpResponse:
    return result_picture(
        request,
        _result_card(source, None),
        source.particulars.started_at,
        [
            *(club_marks(source.match) if source.match else ()),
            source.particulars.coached and _("with the coach"),
        ],
        reverse("match", args=[source.key]),
    )


@match_view
def record(request: HttpRequest, source: Source) -> HttpResponse:
    return json_file(record_of(source.match) if source.match else Upload.objects.get(key=source.key).record)


def why_won(replay: Replay, standings: list[dict[str, Any]]) -> str:
    """`standings` are the rows of `sheets.result_card`. Empty unless there is one winner."""
    first, second = standings[:2]
    if not first["won"] or second["won"]:
        return ""
    if replay.outcome.status != "finished" or first["total"] <= max(row["total"] for row in standings[1:]):
        return _("A side that abandons the match ranks last, whatever the score.")
    parts = {
        _("card points"): [
            sum(column) for column in zip(*(s.card_points for s in replay.scores), strict=True)
        ],
        _("place points"): [
            sum(column) for column in zip(*(s.place_points for s in replay.scores), strict=True)
        ],
        _("bonuses"): replay.outcome.report()["bonus"],
        _("the end reward"): replay.outcome.report()["end_reward"],
    }
    part = max(parts, key=lambda name: parts[name][first["side"]] - parts[name][second["side"]])
    return _("Won by %(margin)d points. The widest gap was in %(part)s: %(ours)d against %(theirs)d.") % {
        "margin": first["total"] - second["total"],
        "part": part,
        "ours": parts[part][first["side"]],
        "theirs": parts[part][second["side"]],
    }


def chart_context(source: Source, names: tuple[str, ...]) -> dict[str, Any]:
    """A deal is one unit wide, and the lines end at the totals."""
    replay, course = source.replay, course_of(source.replay)
    sides, turns, decisive = (
        side_names(replay.record.rules, names),
        turning_points(course),
        lead_taken_for_good(course),
    )
    lines, told = [[Point(0, 0)] for _side in sides], []
    for step in course:
        place = Place(step.deal, step.move, source.my_seat or 0)
        link, is_turn = place.address(source.key), step in turns
        if is_turn:
            told.append((place, link, _what_happened(step, names, sides), step == decisive))
        for side, line in enumerate(lines):
            flag = len(told) if is_turn and side == step.side else None
            if step.gains[side] or step.cause is not Cause.TRICK or flag:
                line.append(Point(_across(replay, step), step.totals[side], str(place), link, flag))
    for line in lines:
        line.append(Point(replay.deal_count, line[-1].y))
    marks = [(deal, str(deal)) for deal in range(1, replay.deal_count + 1)]
    return {"chart": line_chart(list(zip(sides, lines, strict=True)), marks), "turning_points": told}


def _across(replay: Replay, step: Step) -> float:
    if step.cause is Cause.TRICK:
        return step.deal - 1 + 0.92 * step.move / replay.length(step.deal)
    return step.deal - (0.04 if step.cause is Cause.PLACE_POINTS else 0)


def _what_happened(step: Step, names: tuple[str, ...], sides: Sequence[str]) -> str:
    facts: dict[str, object] = {"name": sides[step.side], "points": step.gains[step.side]}
    if step.trick:
        facts |= {"name": names[step.trick.winner], "play": play_name(step.trick.play)}
        if step.trick.bonus:
            told = _("%(name)s took %(points)d with %(play)s, counting a bonus of %(bonus)d.")
            return told % {**facts, "bonus": step.trick.bonus}
    words = {
        Cause.TRICK: _("%(name)s took %(points)d with %(play)s."),
        Cause.PLACE_POINTS: _("%(name)s gained %(points)d in place points."),
        Cause.WHOLE_DEAL: _("%(name)s gained %(points)d in this deal."),
        Cause.END_REWARD: _("%(name)s got the end reward of %(points)d."),
    }
    return words[step.cause] % facts
