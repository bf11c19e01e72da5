"""Kept in the database, so that every process has them, and so does a backup."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Speech(models.Model):
    """The sound of a voice message. It goes long before its line does."""

    message = models.OneToOneField("Message", models.CASCADE, primary_key=True, related_name="speech")
    mp3 = models.BinaryField()

    def __str__(self) -> str:
        return str(self.pk)


class Recording(models.Model):
    """One of a person's own calls. A new take is a new row, so its address is new too."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=8)
    mp3 = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("user", "name", name="one_recording_a_call")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.name}"


class Photo(models.Model):
    key = models.CharField(max_length=16, unique=True)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user")
    )
    jpeg = models.BinaryField()

    class Meta:
        verbose_name = _("photo")
        verbose_name_plural = _("photos")

    def __str__(self) -> str:
        return self.key
