from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from dtz_site.common.db import OfUsers

_FRESH_FOR, _MOST_LISTED = timedelta(hours=24), 10


class ScoreSheetQuerySet(OfUsers["ScoreSheet"]):
    def under_way(self, **whose: object) -> Self:
        """One with a deal stays until it is ended, so that it can't be forgotten."""
        is_wanted = Q(match__deal_number__gt=0) | Q(match__started_at__gt=timezone.now() - _FRESH_FOR)
        found = self.filter(is_wanted, match__ending="", **whose)
        return found.select_related("match").prefetch_related("match__players").order_by("-pk")[:_MOST_LISTED]


class ScoreSheet(models.Model):
    """What was entered. The match's ending and results follow from it: see `games.scorekeeping.keeping`."""

    match = models.OneToOneField("Match", models.CASCADE, related_name="score_sheet")
    # Who keeps it.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # Each as `games.scorekeeping.deals.Entered` writes it.
    deals = models.JSONField(default=list)
    ended_early = models.BooleanField(default=False)

    objects = ScoreSheetQuerySet.as_manager()

    def __str__(self) -> str:
        return f"#{self.match_id}"

    @property
    def is_fresh(self) -> bool:
        return self.match.started_at > timezone.now() - _FRESH_FOR
