"""Figures that follow from results, stored so that pages need not add up a whole history."""

from django.conf import settings
from django.db import models


class Rating(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="ratings")
    players = models.PositiveSmallIntegerField()
    mu = models.FloatField()
    sigma = models.FloatField()
    points = models.IntegerField()
    matches = models.PositiveIntegerField(default=0)
    provisional = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint("user", "players", name="one_rating_a_player_count")]
        indexes = [
            models.Index(fields=["players", "provisional", "-points", "id"], name="rating_leaderboard")
        ]

    def __str__(self) -> str:
        return f"{self.points}?" if self.provisional else str(self.points)


class RatingSequence(models.Model):
    """One row. Updating it puts settlements in line, so that they have one order to be replayed in."""

    last = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.last)


class Career(models.Model):
    """One person's decided matches with one number of players."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="careers")
    players = models.PositiveSmallIntegerField()
    matches = models.PositiveIntegerField(default=0)
    firsts = models.PositiveIntegerField(default=0)
    seconds = models.PositiveIntegerField(default=0)
    thirds = models.PositiveIntegerField(default=0)
    tongzi = models.PositiveIntegerField(default=0)
    dizha = models.PositiveIntegerField(default=0)
    xi = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("user", "players", name="one_career_a_player_count")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.players}"


class Pairing(models.Model):
    """How one person has done with another as a partner, or against them."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="pairings", db_index=False
    )
    other = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    as_partners = models.BooleanField()
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("user", "other", "as_partners", name="one_pairing_a_pair")]
        indexes = [models.Index(fields=["user", "-matches", "id"], name="pairing_frequent")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.other_id}"
