from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

PHRASES = {
    "hello": _("Hello, everyone!"),
    "hurry": _("Your turn, we're waiting."),
    "wait": _("One moment, please."),
    "nice": _("Well played!"),
    "partner": _("Thanks, partner!"),
    "sorry": _("Sorry, my mistake."),
    "again": _("One more?"),
    "bye": _("That's all for me. Good night!"),
}
EMOJI = ("👍", "😄", "😂", "😭", "😮", "🌹", "🍵", "🎉")


class Message(models.Model):
    MAX_LENGTH = 200

    room = models.ForeignKey("Room", models.CASCADE, related_name="messages", verbose_name=_("room"))
    # None for a reported line whose sender has been deleted. Only the admin reads it then.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="messages", verbose_name=_("user")
    )
    name = models.CharField(_("name"), max_length=72)
    text = models.CharField(_("text"), max_length=MAX_LENGTH, blank=True)
    # A quick phrase is kept by its key, so that each reader gets it in their own language.
    phrase = models.CharField(max_length=8, blank=True, choices=PHRASES)
    at = models.DateTimeField(_("sent"), default=timezone.now)
    reported = models.BooleanField(_("reported"), default=False)

    class Meta:
        verbose_name = _("reported message")
        verbose_name_plural = _("reported messages")
        indexes = [
            models.Index(fields=["-id"], condition=models.Q(reported=True), name="message_reported"),
            models.Index(fields=["room", "-id"], name="message_latest"),
        ]

    def __str__(self) -> str:
        return self.text or self.get_phrase_display()
