"""A solver's rating and each puzzle's, which move against each other by Elo; and which puzzle comes next."""

from django.db import transaction
from django.db.models import Count, F, Sum

from accounts.belongings import Merge
from games import chance
from games.models import DailyDeal, PuzzleRating, PuzzleTry
from games.table.policy import let_in

from .puzzle import Puzzle, collection

_START = 1100
_FIRST_TRIES, _FIRST_STEP, _STEP, _PUZZLES_STEP = 10, 60, 24, 16
_NEAREST = 25
_DAILY_RATINGS = range(1200, 1450)


def standing_of(user_id: int | None) -> tuple[int, int]:
    """Her rating, and how many puzzles she has tried."""
    sums = PuzzleTry.objects.of(user_id).aggregate(change=Sum("change", default=0), tries=Count("pk"))
    return _START + sums["change"], sums["tries"]


def rating_of(puzzle: Puzzle) -> int:
    stored = PuzzleRating.objects.filter(key=puzzle.key).first()
    return stored.points if stored else puzzle.first_rating


@transaction.atomic
def note_try(user_id: int, puzzle: Puzzle, solved: bool) -> int | None:
    """Returns the change to her rating, or None if she has tried it before."""
    let_in(user_id)
    if PuzzleTry.objects.filter(user=user_id, key=puzzle.key).exists():
        return None
    its, _made = PuzzleRating.objects.get_or_create(key=puzzle.key, defaults={"points": puzzle.first_rating})
    points, tries = standing_of(user_id)
    surprise = solved - 1 / (1 + 10 ** ((its.points - points) / 400))
    change: int = round((_FIRST_STEP if tries < _FIRST_TRIES else _STEP) * surprise)
    PuzzleTry.objects.create(user_id=user_id, key=puzzle.key, solved=solved, change=change)
    PuzzleRating.objects.filter(key=puzzle.key).update(points=F("points") - round(_PUZZLES_STEP * surprise))
    return change


def next_for(user_id: int | None, theme: str = "", after: str = "") -> Puzzle:
    """One near her rating that she has not tried, while there are any."""
    tried = {after, *PuzzleTry.objects.of(user_id).values_list("key", flat=True)}
    ratings, (points, _tries) = dict(PuzzleRating.objects.values_list("key", "points")), standing_of(user_id)
    wanted = [puzzle for puzzle in collection().values() if not theme or theme in puzzle.themes]
    fresh = [puzzle for puzzle in wanted if puzzle.key not in tried]
    fresh.sort(key=lambda puzzle: abs(ratings.get(puzzle.key, puzzle.first_rating) - points))
    return chance.dice().choice(fresh[:_NEAREST] or wanted)


def of_the_day() -> Puzzle:
    """One with her on the lead, so that the hands alone tell the whole of it."""
    fitting = [
        puzzle
        for puzzle in collection().values()
        if puzzle.first_rating in _DAILY_RATINGS and not puzzle.moves
    ]
    return fitting[DailyDeal.today().toordinal() % len(fitting)]


def move(merge: Merge) -> None:
    """Where both have tried a puzzle, the account's try stays."""
    has = list(PuzzleTry.objects.filter(user=merge.into).values_list("key", flat=True))
    PuzzleTry.objects.filter(user=merge.guest).exclude(key__in=has).update(user=merge.into)
