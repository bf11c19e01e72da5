from django.db import models
from django.utils import timezone


class Pulse(models.Model):
    """When any process of a kind last showed that it was alive, or a queue last ran its probe."""

    WEB, SWEEPER = "web", "sweeper"
    # No process: the row that a health check writes, to see whether anything can be written.
    PROBE = "probe"

    role = models.CharField(max_length=8, primary_key=True)
    at = models.DateTimeField()
    # How much of the silence since then was made good already, as part of another role's.
    seconds_made_good = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.role

    @staticmethod
    def note(role: str) -> None:
        """Not for a process's, whose gaps `games.table.clock.outages` makes good."""
        Pulse.objects.bulk_create(
            [Pulse(role=role, at=timezone.now())],
            update_conflicts=True,
            unique_fields=["role"],
            update_fields=["at"],
        )
