from django.conf import settings
from django.db import models
from django.utils import timezone

from dtz_site.common.db import OfUsers


class PuzzleRating(models.Model):
    """Of a puzzle that someone here has tried. Until then it has its `first_rating`."""

    key = models.CharField(max_length=8, primary_key=True)
    points = models.IntegerField()

    def __str__(self) -> str:
        return self.key


class PuzzleTry(models.Model):
    """A person's first try at a puzzle, which is the only one that counts."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=8)
    solved = models.BooleanField()
    change = models.IntegerField()
    at = models.DateTimeField(default=timezone.now)

    objects = OfUsers["PuzzleTry"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("user", "key", name="one_try_a_puzzle")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.key}"
