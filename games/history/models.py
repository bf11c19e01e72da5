"""Reviews, and records that people bring."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from dtz_site.common.db import OfUsers
from games.models.match import unguessable_key


class Review(models.Model):
    """The judge's second opinion on one player's decisions in a match."""

    match = models.ForeignKey("Match", models.CASCADE, related_name="reviews")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # In the order of review. Each is a deal's number and how many of its moves came before.
    decisions = models.JSONField()
    done = models.PositiveIntegerField(default=0)
    pending = models.BooleanField(default=True)
    # In a row. A review that has some and is not pending was given up.
    failures = models.PositiveSmallIntegerField(default=0)
    # The mistakes, and the good moves. `games.history.reviews` has their form.
    findings = models.JSONField(default=list)
    good_moves = models.JSONField(default=list)

    objects = OfUsers["Review"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("match", "user", name="one_review_a_player")]
        indexes = [models.Index(fields=["done"], condition=models.Q(pending=True), name="review_pending")]

    def __str__(self) -> str:
        return f"{self.match_id}/{self.user_id}"


class Upload(models.Model):
    """A record that someone brought to replay."""

    key = models.CharField(max_length=24, unique=True, default=unguessable_key)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    record = models.JSONField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
