"""Each person's wins, places, bonus shapes, partners and opponents, kept up as matches are settled."""

from itertools import permutations
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from dtz_site.common.sums import Sums
from games.models import Career, Match, Pairing, Result
from games.table.signals import match_settled

_PLACE_COLUMNS = ("firsts", "seconds", "thirds")


@receiver(match_settled)
def count(match: Match, **_: Any) -> None:
    if not (match.is_decided and match.in_statistics) or match.coached:
        return
    (careers, pairings), results = _blank_sums(), list(match.results.all())
    people = [result for result in results if result.user_id]
    for result in people:
        counts = {"matches": 1, _PLACE_COLUMNS[result.place - 1]: 1, **result.bonus_shapes}
        careers[result.user_id, len(results)].update(counts)
    for mine, theirs in permutations(people, 2):
        pairings[mine.user_id, theirs.user_id, mine.side == theirs.side].update(
            matches=1, wins=int(mine.beat(theirs))
        )
    careers.store()
    pairings.store()


def hand_over(guest_id: int, user_id: int) -> None:
    """Moves a guest's results to someone with whom she never played."""
    careers, pairings = _blank_sums()
    own = Career.objects.filter(user_id=guest_id)
    careers.add_stored(own, ["matches", *_PLACE_COLUMNS, "tongzi", "dizha", "xi"], {"user_id": user_id})
    for column in ("user_id", "other_id"):
        pairings.add_stored(
            Pairing.objects.filter(**{column: guest_id}), ["matches", "wins"], {column: user_id}
        )
    own.delete()
    Pairing.objects.filter(Q(user_id=guest_id) | Q(other_id=guest_id)).delete()
    careers.store()
    pairings.store()
    Result.objects.filter(user_id=guest_id).update(user_id=user_id)


def _blank_sums() -> tuple[Sums, Sums]:
    return Sums(Career, "user_id", "players"), Sums(Pairing, "user_id", "other_id", "as_partners")
