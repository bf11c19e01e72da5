"""Each person's wins, places, bonus shapes, partners and opponents, kept up as matches are settled."""

from itertools import permutations
from typing import Any

from django.db.models import F, Q

from games.models import Career, Match, Pairing

_PLACE_COLUMNS = ("firsts", "seconds", "thirds")


def count(match: Match, only_user_id: int | None = None) -> None:
    if match.status != Match.Status.FINISHED or not match.in_statistics:
        return
    # In one order everywhere, so that two settlements can't each hold a row that the other needs.
    results = sorted(
        (result for result in match.results.all() if result.user_id), key=lambda row: row.user_id or 0
    )
    for result in results:
        if only_user_id in (None, result.user_id):
            counts = {"matches": 1, _PLACE_COLUMNS[result.place - 1]: 1, **result.bonus_shapes}
            _add(Career, counts, user_id=result.user_id, players=match.rules["players"])
    for mine, theirs in permutations(results, 2):
        if only_user_id in (None, mine.user_id, theirs.user_id):
            partners = mine.side == theirs.side
            won = mine.place == 1 if partners else mine.place < theirs.place
            _add(
                Pairing,
                {"matches": 1, "wins": int(won)},
                user_id=mine.user_id,
                other_id=theirs.user_id,
                as_partners=partners,
            )


def recount(user_id: int) -> None:
    Career.objects.filter(user_id=user_id).delete()
    Pairing.objects.filter(Q(user_id=user_id) | Q(other_id=user_id)).delete()
    for match in Match.objects.filter(results__user_id=user_id).prefetch_related("results"):
        count(match, only_user_id=user_id)


def _add(model: Any, counts: dict[str, int], **key: Any) -> None:
    row, _created = model.objects.get_or_create(**key)
    model.objects.filter(pk=row.pk).update(**{column: F(column) + more for column, more in counts.items()})
