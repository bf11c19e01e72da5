from django.conf import settings
from django.db import models


class Vote(models.Model):
    class Kind(models.TextChoices):
        PAUSE = "pause"
        DISSOLVE = "dissolve"
        AUTOPLAY = "autoplay"
        CLAIM = "claim"

    match = models.ForeignKey("Match", models.CASCADE, related_name="votes")
    deal_number = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=8, choices=Kind)
    proposer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    proposer_name = models.CharField(max_length=72)
    # The seat that is to be played by a bot, or handed to the proposer.
    target = models.PositiveSmallIntegerField(null=True)
    agreed = models.JSONField(default=list)
    expires_at = models.DateTimeField()
    # None while the vote is open.
    passed = models.BooleanField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.match_id}"
