from functools import cache

from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.translation import gettext_lazy as _

BOT_LEVELS = {"beginner": _("Beginner"), "normal": _("Normal"), "hard": _("Hard")}
# Matches that `easy` played, in earlier releases, still say so.
_STORED_LEVELS = {"easy": _("Easy"), **BOT_LEVELS}
# Who a house bot is. It is stored as its avatar.
BOT_CHARACTERS = {
    "tinny": _("Bot Tinny"),
    "copper": _("Bot Rusty"),
    "sparky": _("Bot Zippy"),
    "chip": _("Bot Chip"),
}
# By seat, for those that earlier releases stored with none.
_BOT_NAMES = (_("Bot A"), _("Bot B"), _("Bot C"), _("Bot D"))


class Occupant(models.Model):
    """A person or a bot in a seat, under the name that they had then."""

    class Kind(models.TextChoices):
        PERSON = "person"
        # Someone's program.
        BOT_ACCOUNT = "bot_account"
        # One of the site's own, of the level `bot`.
        HOUSE_BOT = "house_bot"

    kind = models.CharField(max_length=11, choices=Kind, default=Kind.PERSON)
    index = models.PositiveSmallIntegerField(_("seat"))
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("user"))
    bot = models.CharField(_("bot"), max_length=8, blank=True, choices=_STORED_LEVELS)
    name = models.CharField(_("name"), max_length=72, blank=True)
    avatar = models.CharField(max_length=8, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return shown_name(self.name, self.index, self.avatar)

    @property
    def is_person(self) -> bool:
        return self.kind == "person"


def shown_name(name: str, index: int, avatar: str) -> str:
    """A bot has no stored name: it gets one in each reader's language."""
    return name or str(BOT_CHARACTERS.get(avatar) or _BOT_NAMES[index])


@cache
def bot_names() -> list[str]:
    """In every language."""
    names: list[str] = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            names += map(str, (*_BOT_NAMES, *BOT_CHARACTERS.values()))
    return names
