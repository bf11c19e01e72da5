from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Preferences(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    sound = models.BooleanField(_("Sounds"), default=True)
    speech = models.BooleanField(_("Call the plays aloud"), default=True)
    large_text = models.BooleanField(_("Large text"), default=False)
    smart_taps = models.BooleanField(_("Help me pick cards"), default=True)
    four_colours = models.BooleanField(_("Four-colour suits"), default=False)
    sort_by_shape = models.BooleanField(_("Sort my hand by shape"), default=False)
    confirm_breaks = models.BooleanField(_("Ask before I break up a bomb or better"), default=True)
    auto_pass = models.BooleanField(_("Pass by itself when I can't beat"), default=True)
    mute_chat = models.BooleanField(_("Mute the chat"), default=False)
    mute_calls = models.BooleanField(_("Don't call me to a table"), default=False)
    # The options of the last room that this user made, for the form to start from.
    last_room = models.JSONField(default=dict)

    SWITCHES = (
        "large_text",
        "sound",
        "speech",
        "smart_taps",
        "auto_pass",
        "confirm_breaks",
        "sort_by_shape",
        "four_colours",
        "mute_chat",
        "mute_calls",
    )

    def __str__(self) -> str:
        return str(self.pk)

    @classmethod
    def of(cls, user_id: int | None) -> "Preferences":
        return (user_id and cls.objects.filter(user=user_id).first()) or cls(user_id=user_id)
