from django.db import models


class Pulse(models.Model):
    """When any process of a kind last showed that it was alive."""

    WEB, SWEEPER = "web", "sweeper"
    # No process: the row that a health check writes, to see whether anything can be written.
    PROBE = "probe"

    role = models.CharField(max_length=8, primary_key=True)
    at = models.DateTimeField()
    # How much of the silence since then was made good already, as part of another role's.
    seconds_made_good = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.role
