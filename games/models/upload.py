from django.conf import settings
from django.db import models
from django.utils import timezone

from .match import unguessable_key


class Upload(models.Model):
    """A record that someone brought to replay."""

    key = models.CharField(max_length=24, unique=True, default=unguessable_key)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    record = models.JSONField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
