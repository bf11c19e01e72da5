"""Ratings, by OpenSkill's Plackett-Luce model: one for each number of players."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.dispatch import receiver
from openskill.models import PlackettLuce

from games.models import Match, Rating, RatingSequence, Result
from games.table.signals import match_settled

PROVISIONAL_MATCHES = 5
_LEADERS = 100
_START_POINTS = 1500
_POINTS_A_MU = 24

_model = PlackettLuce()
_NEW = {"mu": _model.mu, "sigma": _model.sigma, "points": _START_POINTS, "matches": 0, "provisional": True}


def leaders(players: int) -> list[Rating]:
    rated = Rating.objects.filter(players=players, user__is_active=True).select_related("user")
    return list(rated.order_by("provisional", "-points", "id")[:_LEADERS])


@receiver(match_settled)
def rate_next(match: Match, **_: Any) -> None:
    if match.rated and match.is_decided:
        Match.objects.filter(pk=match.pk).update(rating_order=_take_turn(step=1))
        _rate(match)


@transaction.atomic
def rebuild() -> int:
    """Rates every match again, in the order in which they were settled. Returns how many there were."""
    _take_turn(step=0)
    Rating.objects.update(**_NEW)
    rated = Match.objects.filter(rating_order__isnull=False).order_by("rating_order")
    for match in rated.iterator():
        _rate(match)
    return rated.count()


def _take_turn(step: int) -> int:
    """Holds off every other settlement until this transaction ends."""
    RatingSequence.objects.get_or_create(pk=1)
    RatingSequence.objects.update(last=F("last") + step)
    return RatingSequence.objects.get().last


def _rate(match: Match) -> None:
    results = list(match.results.all())
    sides = [
        [result for result in results if result.side == side]
        for side in sorted({row.side for row in results})
    ]
    ratings = {result.index: _rating_of(result, len(results)) for result in results}
    teams = [
        [_model.rating(ratings[result.index].mu, ratings[result.index].sigma) for result in side]
        for side in sides
    ]
    rated = _model.rate(teams, ranks=[float(side[0].place - 1) for side in sides])
    for side, team in zip(sides, rated, strict=True):
        for result, skill in zip(side, team, strict=True):
            rating = ratings[result.index]
            stays = result.rating_rule == Result.RatingRule.SPARED or (
                result.rating_rule == Result.RatingRule.NO_GAIN and skill.mu > rating.mu
            )
            outcome = rating if stays else skill
            _store(result, rating, outcome.mu, outcome.sigma)


def _rating_of(result: Result, players: int) -> Rating:
    if result.user_id:
        return Rating.objects.get_or_create(user_id=result.user_id, players=players, defaults=_NEW)[0]
    return result.rating or Rating.objects.create(players=players, **_NEW)


def _store(result: Result, rating: Rating, mu: float, sigma: float) -> None:
    before = rating.points
    rating.mu, rating.sigma, rating.matches = mu, sigma, rating.matches + 1
    rating.points = round(_START_POINTS + _POINTS_A_MU * (mu - _model.mu))
    rating.provisional = rating.matches < PROVISIONAL_MATCHES
    rating.save()
    result.rating, result.rating_after, result.rating_change = rating, rating.points, rating.points - before
    result.save(update_fields=["rating", "rating_after", "rating_change"])
