from django.db import models


class Pulse(models.Model):
    """When any process of a kind last showed that it was alive."""

    WEB, SWEEPER = "web", "sweeper"

    role = models.CharField(max_length=8, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.role
