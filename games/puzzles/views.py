"""The list of puzzles, the table on which one is solved, and the mistakes that come back as practice."""

from collections import Counter

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dtz_site.common import limits
from dtz_site.common.http import shareable
from games import chance
from games.engine import BadInput, Cards, IllegalMove, Match, parse_cards
from games.history import reviews
from games.history.pictures import PictureRow, picture_page
from games.history.replays import replay_of
from games.history.views.places import Place
from games.lessons import staging
from games.lessons.words import NAMES, sentences
from games.models import DailyDeal, PuzzleTry
from games.refusals import Code, Refused, refusal_of, words_for
from games.rooms.access import visitor_as_player
from games.teacher.words import move_name
from games.words import MODE_NAMES, play_name

from . import scoring
from .puzzle import ME, PARTNER, Puzzle, collection
from .screens import Stage
from .words import THEMES, goal_of, why_missed


@never_cache
def puzzles(request: HttpRequest) -> HttpResponse:
    user_id, daily = request.user.pk, scoring.of_the_day()
    counts = Counter(theme for puzzle in collection().values() for theme in puzzle.themes)
    rating, tries = scoring.standing_of(user_id)
    context = {
        "rating": rating,
        "tries": tries,
        "solved": PuzzleTry.objects.of(user_id).filter(solved=True).count(),
        "daily": daily,
        "goal": goal_of(daily),
        "hands": _hands(daily),
        "has_solved_daily": PuzzleTry.objects.of(user_id).filter(key=daily.key, solved=True).exists(),
        "themes": [(theme, name, counts[theme]) for theme, name in THEMES.items()],
        "mistakes": len(reviews.to_practise(user_id)),
    }
    return render(request, "puzzles/list.html", context)


@never_cache
def next_puzzle(request: HttpRequest) -> HttpResponse:
    theme = asked if (asked := request.GET.get("theme", "")) in THEMES else ""
    key = scoring.next_for(request.user.pk, theme, request.GET.get("after", "")).key
    return redirect("puzzle_in_theme", theme, key) if theme else redirect("puzzle", key)


@never_cache
def my_mistake(request: HttpRequest) -> HttpResponse:
    if not (waiting := reviews.to_practise(request.user.pk)):
        messages.info(request, _("No mistake of yours is waiting. Review a match to find more."))
        return redirect("puzzles")
    match, deal, move = chance.dice().choice(waiting)
    place = Place(deal, move, replay_of(match).position(deal, move).to_move or 0)
    return redirect(f"{place.address(match.key)}&finding=try&practice=1")


@never_cache
def puzzle(request: HttpRequest, key: str, theme: str = "") -> HttpResponse:
    stage = _stage(key, theme)
    return staging.page(
        request, "puzzles/table.html", stage.my_turn(stage.puzzle.game, []), key=key, shows_hands=True
    )


@require_POST
def act(request: HttpRequest, key: str, theme: str = "") -> HttpResponse:
    stage, action = _stage(key, theme), request.POST.get("action", "preview")
    if not limits.PUZZLE_MOVES.allows(request.user.pk or limits.address_of(request)):
        return JsonResponse({"error": words_for(Refused(Code.TOO_MANY_TRIES))})
    puzzle, cards, again = stage.puzzle, staging.posted_cards(request), stage.my_turn(stage.puzzle.game, [])
    if action == "answer":
        games = [puzzle.game, *puzzle.played_on(puzzle.game, stops_for_me=False)]
        key_move = _("The key is “%s”.") % move_name(puzzle.game.view(ME), puzzle.best_move(puzzle.game))
        shown = stage.judged(games[-1], key_move, False, _noted(request, puzzle, False), was_shown=True)
        return staging.acted_out([*map(stage.showing, games), shown], again)
    game, line = _after_her_moves(puzzle, request.POST.get("line", "")[: limits.FRAME_CHARACTERS])
    if action not in ("play", "pass"):
        return staging.about_cards(action, game.view(ME), cards)
    try:
        after = game.play(ME, cards)
    except IllegalMove as error:
        return JsonResponse({"error": words_for(refusal_of(error, game.view(ME)))})
    is_right = puzzle.can_be_won(after)
    games = [after, *puzzle.played_on(after, stops_for_me=is_right)]
    if is_right and puzzle.outcome(games[-1]) is None:
        last = stage.my_turn(games[-1], [*line, cards])
    else:
        slip = _("“%s” lets it slip.") % move_name(game.view(ME), cards)
        verdict = "" if is_right else sentences(slip, why_missed(puzzle, games[-1]))
        last = stage.judged(games[-1], verdict, is_right, _noted(request, puzzle, is_right))
    return staging.acted_out([*map(stage.showing, games), last], again)


def picture(request: HttpRequest, key: str) -> HttpResponse:
    puzzle, address = _stage(key).puzzle, reverse("puzzle", args=[key])
    view, is_daily = puzzle.game.view(ME), puzzle == scoring.of_the_day()
    rows = [PictureRow("", [name], "", "", seat == ME, cards) for seat, name, cards in _hands(puzzle)]
    if view.to_beat and view.table_seat is not None:
        facts = {"name": NAMES[view.table_seat], "play": play_name(view.to_beat), "points": view.trick_points}
        words = _("%(name)s has played %(play)s. The trick holds %(points)d points.") % facts
        rows.insert(0, PictureRow("", [], words, "", False, view.to_beat.cards))
    return picture_page(
        request,
        title=_("The puzzle of %s") % date_format(DailyDeal.today(), "MONTH_DAY_FORMAT")
        if is_daily
        else _("Puzzles"),
        line=f"{MODE_NAMES[view.rules.mode]} · {goal_of(puzzle)}",
        rows=rows,
        link=shareable(request, address),
        invitation=_("Your move: scan to try it"),
        back=address,
    )


def _stage(key: str, theme: str = "") -> Stage:
    if key not in collection() or (theme and theme not in THEMES):
        raise Http404
    return Stage(collection()[key], scoring.rating_of(collection()[key]), theme)


def _hands(puzzle: Puzzle) -> list[tuple[int, str, Cards]]:
    """In the order of play, hers last."""
    hands = []
    for seat in (*range(1, puzzle.rules.players), ME):
        is_partner = puzzle.rules.players == 4 and seat == PARTNER
        name = _("%s, my partner") % NAMES[seat] if is_partner else str(NAMES[seat])
        hands += [(seat, name, hand)] if (hand := puzzle.game.view(seat).hand) else []
    return hands


def _after_her_moves(puzzle: Puzzle, text: str) -> tuple[Match, list[Cards]]:
    """The replies are always the same, so the page need only say what she has played."""
    game, line = puzzle.game, []
    try:
        for move in text.split(",")[:-1]:
            line.append(parse_cards(move))
            after = game.play(ME, line[-1])
            *_earlier, game = after, *puzzle.played_on(after, stops_for_me=True)
    except (BadInput, IllegalMove):
        raise BadRequest from None
    if puzzle.outcome(game) is not None:
        raise BadRequest
    return game, line


def _noted(request: HttpRequest, puzzle: Puzzle, solved: bool) -> str:
    """Says what it did to her rating, if it is her first try."""
    if not (form := visitor_as_player(request)).is_valid():
        return ""
    user_id = form.player().pk
    if (change := scoring.note_try(user_id, puzzle, solved)) is None:
        return ""
    return _("My rating: %(rating)d (%(change)+d)") % {
        "rating": scoring.standing_of(user_id)[0],
        "change": change,
    }
