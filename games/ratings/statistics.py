"""Each person's wins, places, bonus shapes, partners and opponents, kept up as matches are settled."""

from collections import Counter, defaultdict
from itertools import groupby, permutations
from operator import attrgetter
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from games.models import Career, Match, Pairing, Result
from games.models.match import DECIDED
from games.table.signals import match_settled

_PLACE_COLUMNS = ("firsts", "seconds", "thirds")
_KEYS = {Career: ("user_id", "players"), Pairing: ("user_id", "other_id", "as_partners")}

Sums = dict[tuple[Any, ...], Counter[str]]


@receiver(match_settled)
def count(match: Match, **_: Any) -> None:
    careers, pairings = _sums(Result.objects.filter(match=match))
    _add(Career, careers)
    _add(Pairing, pairings)


def hand_over(guest_id: int, user_id: int) -> None:
    """Moves a guest's results to someone with whom she never played. That one's history is not read."""
    own = Result.objects.filter(user_id=guest_id)
    careers, pairings = _sums(Result.objects.filter(match__in=own.values("match")), guest_id, renamed=user_id)
    Career.objects.filter(user_id=guest_id).delete()
    Pairing.objects.filter(Q(user_id=guest_id) | Q(other_id=guest_id)).delete()
    _add(Career, careers)
    _add(Pairing, pairings)
    own.update(user_id=user_id)


def _sums(
    results: QuerySet[Result], only: int | None = None, renamed: int | None = None
) -> tuple[Sums, Sums]:
    """What these add to careers and to pairings: everyone's, or `only` one person's under another id."""
    rows = (
        results.filter(match__ending__in=DECIDED, match__in_statistics=True, match__coached=False)
        .filter(user__isnull=False)
        .order_by("match_id")
        .values_list(
            "match_id", "user_id", "side", "place", "bonus_shapes", "match__rules__players", named=True
        )
    )
    careers: Sums = defaultdict(Counter)
    pairings: Sums = defaultdict(Counter)
    for _match_id, same_match in groupby(rows, attrgetter("match_id")):
        seats = [(renamed if row.user_id == only else row.user_id, row) for row in same_match]
        for user_id, row in seats:
            if renamed in (None, user_id):
                counts = {"matches": 1, _PLACE_COLUMNS[row.place - 1]: 1, **row.bonus_shapes}
                careers[user_id, row.match__rules__players].update(counts)
        for (user_id, mine), (other_id, theirs) in permutations(seats, 2):
            if renamed in (None, user_id, other_id):
                partners = mine.side == theirs.side
                won = mine.place == 1 if partners else mine.place < theirs.place
                pairings[user_id, other_id, partners].update(matches=1, wins=int(won))
    return careers, pairings


def _add(model: Any, sums: Sums) -> None:
    """In three statements, however many rows there are."""
    if not sums:
        return
    key = _KEYS[model]
    # In one order everywhere, so that two settlements can't each hold a row that the other needs.
    model.objects.bulk_create(
        (model(**dict(zip(key, values, strict=True))) for values in sorted(sums)), ignore_conflicts=True
    )
    among = {f"{column}__in": {values[at] for values in sums} for at, column in enumerate(key)}
    candidates = model.objects.filter(**among).select_for_update().order_by(*key)
    rows = [row for row in candidates if attrgetter(*key)(row) in sums]
    for row in rows:
        for column, more in sums[attrgetter(*key)(row)].items():
            setattr(row, column, getattr(row, column) + more)
    columns = sorted({column for counts in sums.values() for column in counts})
    model.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=columns)
