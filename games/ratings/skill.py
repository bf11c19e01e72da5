"""Ratings, by OpenSkill's Plackett-Luce model: one for each number of players."""

from itertools import chain
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import F
from django.dispatch import receiver
from openskill.models import PlackettLuce

from dtz_site.common.db import unhurried
from games.models import Match, Rating, RatingSequence, Result
from games.table.signals import match_settled

PROVISIONAL_MATCHES = 5
_LEADERS = 100
_START_POINTS = 1500
_POINTS_A_MU = 24
_MATCHES_AT_A_TIME, _WRITES_AT_A_TIME = 200, 25

_model = PlackettLuce()
_NEW = {"mu": _model.mu, "sigma": _model.sigma, "points": _START_POINTS, "matches": 0, "provisional": True}
_IN_A_RESULT = ("rating_id", "rating_after", "rating_change")
_figures_of_result = attrgetter(*_IN_A_RESULT)


def leaders(players: int) -> list[Rating]:
    rated = Rating.objects.filter(players=players, user__is_active=True).select_related("user")
    return list(rated.order_by("provisional", "-points", "id")[:_LEADERS])


@receiver(match_settled)
def rate_next(match: Match, **_: Any) -> None:
    if match.rated and match.is_decided:
        Match.objects.filter(pk=match.pk).update(rating_order=_take_turn(step=1))
        results = list(match.results.all())
        ratings = [_rating_of(result, len(results)) for result in results]
        _rate(results, ratings)
        for result, rating in zip(results, ratings, strict=True):
            rating.save()
            result.save(update_fields=_IN_A_RESULT)


def rebuild() -> int:
    """Rates every match again, in the order in which they were settled. Returns how many there were.

    The tables go on meanwhile: only the matches that they settle last are rated under the lock.
    """
    replay = _Replay()
    while replay.rate_some() == _MATCHES_AT_A_TIME:
        pass
    with transaction.atomic():
        _take_turn(step=0)
        while replay.rate_some():
            pass
        replay.store_ratings()
    return replay.matches


class _Replay:
    def __init__(self) -> None:
        self.matches, self._last_order = 0, 0
        self._ratings: dict[int, Rating] = {}

    def rate_some(self) -> int:
        waiting = Match.objects.filter(rating_order__gt=self._last_order).order_by("rating_order")
        matches = list(waiting.only("rating_order").prefetch_related("results")[:_MATCHES_AT_A_TIME])
        changed = []
        for match in matches:
            results = list(match.results.all())
            as_stored = list(map(_figures_of_result, results))
            _rate(results, [self._rating_of(result, len(results)) for result in results])
            if as_stored != list(map(_figures_of_result, results)):
                changed.append(results)
            self.matches, self._last_order = self.matches + 1, match.rating_order or 0
        for start in unhurried(range(0, len(changed), _WRITES_AT_A_TIME)):
            Result.objects.bulk_update(chain(*changed[start : start + _WRITES_AT_A_TIME]), _IN_A_RESULT)
        return len(matches)

    def _rating_of(self, result: Result, players: int) -> Rating:
        rating_id = result.rating_id or _rating_of(result, players).pk
        if rating_id not in self._ratings:
            self._ratings[rating_id] = Rating(pk=rating_id, **_NEW)
        return self._ratings[rating_id]

    def store_ratings(self) -> None:
        for rating_id, *stored in Rating.objects.values_list("pk", *_NEW):
            rating = self._ratings.get(rating_id) or Rating(**_NEW)
            figures = {name: getattr(rating, name) for name in _NEW}
            if stored != list(figures.values()):
                Rating.objects.filter(pk=rating_id).update(**figures)


def _take_turn(step: int) -> int:
    """Holds off every other settlement until this transaction ends."""
    RatingSequence.objects.get_or_create(pk=1)
    RatingSequence.objects.update(last=F("last") + step)
    return RatingSequence.objects.get().last


def _rate(results: list[Result], ratings: list[Rating]) -> None:
    """Moves each seat's rating, and notes that in its result. Saves nothing."""
    seats = list(zip(results, ratings, strict=True))
    sides = [
        [seat for seat in seats if seat[0].side == side] for side in sorted({row.side for row in results})
    ]
    teams = [[_model.rating(rating.mu, rating.sigma) for _result, rating in side] for side in sides]
    rated = _model.rate(teams, ranks=[float(side[0][0].place - 1) for side in sides])
    for (result, rating), skill in zip(chain(*sides), chain(*rated), strict=True):
        stays = result.rating_rule == Result.RatingRule.SPARED or (
            result.rating_rule == Result.RatingRule.NO_GAIN and skill.mu > rating.mu
        )
        outcome = rating if stays else skill
        _move(result, rating, outcome.mu, outcome.sigma)


def _rating_of(result: Result, players: int) -> Rating:
    if result.user_id:
        return Rating.objects.get_or_create(user_id=result.user_id, players=players, defaults=_NEW)[0]
    return result.rating or Rating.objects.create(players=players, **_NEW)


def _move(result: Result, rating: Rating, mu: float, sigma: float) -> None:
    before = rating.points
    rating.mu, rating.sigma, rating.matches = mu, sigma, rating.matches + 1
    rating.points = round(_START_POINTS + _POINTS_A_MU * (mu - _model.mu))
    rating.provisional = rating.matches < PROVISIONAL_MATCHES
    result.rating, result.rating_after, result.rating_change = rating, rating.points, rating.points - before
