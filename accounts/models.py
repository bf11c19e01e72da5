from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .names import MAX_CODE_POINTS

AVATARS = {
    "🐭": _("Rat"),
    "🐮": _("Ox"),
    "🐯": _("Tiger"),
    "🐰": _("Rabbit"),
    "🐲": _("Dragon"),
    "🐍": _("Snake"),
    "🐴": _("Horse"),
    "🐑": _("Goat"),
    "🐵": _("Monkey"),
    "🐔": _("Rooster"),
    "🐶": _("Dog"),
    "🐷": _("Pig"),
    "🐼": _("Panda"),
    "🌶️": _("Chilli"),
}


class AnyCaseUserManager(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Phones capitalise the first letter by themselves.
        return self.get(username__iexact=username)


class User(AbstractUser):
    """A guest is a user with no password, known only by a cookie or a recovery link."""

    nickname = models.CharField(_("nickname"), max_length=MAX_CODE_POINTS, blank=True)
    avatar = models.CharField(_("avatar"), max_length=8, blank=True, choices=AVATARS)
    is_guest = models.BooleanField(_("guest"), default=False)
    is_muted = models.BooleanField(_("muted in chat"), default=False)
    last_seen = models.DateTimeField(_("last seen"), default=timezone.now, db_index=True)

    objects: ClassVar[AnyCaseUserManager] = AnyCaseUserManager()

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.nickname or self.username[:12]


class SiteSettings(models.Model):
    """The one row of switches that an admin sets."""

    name = models.CharField(_("site name"), max_length=20, blank=True)
    notice = models.CharField(_("notice on every page"), max_length=300, blank=True)
    footer = models.CharField(
        _("footer"), max_length=200, blank=True, help_text=_("For example, an ICP number.")
    )
    signup_open = models.BooleanField(_("people may sign up"), default=True)
    guests_open = models.BooleanField(_("guests may play"), default=True)

    class Meta:
        verbose_name = verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.pk = 1
        super().save(*args, **kwargs)

    @classmethod
    def current(cls) -> "SiteSettings":
        return cls.objects.first() or cls()
