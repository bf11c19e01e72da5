"""The leaderboard, and a player's figures."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from accounts.models import User
from dtz_site.common.charts import Point, line_chart
from games.history.reviews import points_lost_a_deal
from games.models import Rating
from games.models.occupant import BOT_LEVELS

from . import ladder
from .skill import PROVISIONAL_MATCHES, leaders

_CHARTED_MATCHES = 100
_PAIRINGS_A_PAGE = 40


def leaderboard(request: HttpRequest) -> HttpResponse:
    asked = request.GET.get("players", "")
    boards = [(players, leaders(players)) for players in (4, 3, 2)]
    filled = [board for board in boards if board[1]]
    shown = [board for board in boards if str(board[0]) == asked and filled] or filled
    context = {"boards": shown, "asked": asked, "provisional_matches": PROVISIONAL_MATCHES}
    return render(request, "players/leaderboard.html", context)


def player(request: HttpRequest, user_id: int) -> HttpResponse:
    """Playing rated matches makes the figures public. Whom someone plays with stays their own."""
    person = get_object_or_404(User, pk=user_id, is_active=True)
    ratings, is_me = list(person.ratings.order_by("-players")), person.pk == request.user.pk
    if not (ratings or is_me):
        raise Http404
    lines = [(_("%d players") % players, _rating_line(ratings, players)) for players in (4, 3, 2)]
    skipped = int(text) if (text := request.GET.get("from", "")).isdecimal() and len(text) < 9 else 0
    pairings = person.pairings.order_by("-matches", "id").select_related("other")
    shown = list(pairings[skipped : skipped + _PAIRINGS_A_PAGE + 1]) if is_me else []
    context = {
        "person": person,
        "is_me": is_me,
        "ratings": ratings,
        "chart": line_chart([line for line in lines if line[1]])
        if any(line for _name, line in lines)
        else None,
        **(_ladder(person.pk) if is_me else {}),
        "careers": person.careers.order_by("-players"),
        "pairings": shown[:_PAIRINGS_A_PAGE],
        "more_from": skipped + _PAIRINGS_A_PAGE if len(shown) > _PAIRINGS_A_PAGE else None,
    }
    return render(request, "players/player.html", context)


def rank_after(request: HttpRequest, key: str) -> HttpResponse:
    """A line under the result."""
    step = ladder.steps_of(request.user.pk).filter(match__key=key).first()
    context = {"step": step, "rank": step and step.rank_after and ladder.Rank(step.rank_after)}
    return render(request, "players/rank_after.html", context)


def _ladder(user_id: int) -> dict[str, object]:
    steps = list(ladder.steps_of(user_id).reverse().select_related("match")[:_CHARTED_MATCHES])[::-1]
    line = [
        Point(number, step.rank_after or 0, f"{step.rank_change:+}", step.match.get_absolute_url())
        for number, step in enumerate(steps, 1)
    ]
    start = [Point(0, line[0].y - (steps[0].rank_change or 0))] if steps else []
    lost = [
        Point(number, points) for number, points in enumerate(points_lost_a_deal(user_id, _CHARTED_MATCHES))
    ]
    return {
        "rank": ladder.rank_of(user_id),
        "bots": [
            (level, BOT_LEVELS[level], ladder.Rank(points)) for level, points in ladder.BOT_POINTS.items()
        ],
        "rank_chart": line and line_chart([(_("Ladder rank"), start + line)]),
        "last_lost": lost[-1] if lost else None,
        "lost_chart": len(lost) > 1 and line_chart([(_("Points lost a deal"), lost)]),
    }


def _rating_line(ratings: list[Rating], players: int) -> list[Point]:
    rating = next((each for each in ratings if each.players == players), None)
    recent = (
        rating.results.order_by("-id").values_list("rating_after", "rating_change")[:_CHARTED_MATCHES]
        if rating
        else ()
    )
    changes = [(after or 0, change or 0) for after, change in recent][::-1]
    values = [changes[0][0] - changes[0][1], *(after for after, _change in changes)] if changes else []
    return [Point(number, value) for number, value in enumerate(values)]
