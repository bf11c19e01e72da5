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
BOT_FACE = "🤖"
"""Only a bot account has it as its face. It also starts the name, so the mark goes wherever the name does."""


class AnyCaseUserManager(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Phones capitalise the first letter by themselves.
        return self.get(username__iexact=username)


class User(AbstractUser):
    """A guest has no password, and is known only by a cookie or a recovery link. A bot, only by a token."""

    nickname = models.CharField(_("nickname"), max_length=MAX_CODE_POINTS, blank=True)
    avatar = models.CharField(_("avatar"), max_length=8, blank=True, choices=AVATARS)
    is_guest = models.BooleanField(_("guest"), default=False)
    is_muted = models.BooleanField(_("muted in chat"), default=False)
    last_seen = models.DateTimeField(_("last seen"), default=timezone.now, db_index=True)
    # Set for a bot account alone.
    owner = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="bots", verbose_name=_("bot's owner")
    )

    objects: ClassVar[AnyCaseUserManager] = AnyCaseUserManager()

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return BOT_FACE * self.is_bot + (self.nickname or self.username[:12])

    @property
    def face(self) -> str:
        return BOT_FACE if self.is_bot else self.avatar

    @property
    def is_bot(self) -> bool:
        return self.owner_id is not None

    def check_password(self, raw_password: str | None) -> bool:
        """A bot never logs in, even with a password that an admin has set."""
        return super().check_password(raw_password) and not self.is_bot


class Token(models.Model):
    """A program's key to the API. Revoking it deletes it."""

    class Scope(models.TextChoices):
        READ = "read", _("Read only")
        PLAY = "play", _("Read and play")

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens", db_index=False)
    name = models.CharField(max_length=40)
    scope = models.CharField(max_length=4, choices=Scope)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("user", "name", name="one_token_a_name")]

    def __str__(self) -> str:
        return self.name


class SiteSettings(models.Model):
    """The one row of switches that an admin sets."""

    name = models.CharField(_("site name"), max_length=20, blank=True)
    notice = models.CharField(_("notice on every page"), max_length=300, blank=True)
    footer = models.CharField(
        _("footer"), max_length=200, blank=True, help_text=_("For example, an ICP number.")
    )
    signup_open = models.BooleanField(_("people may sign up"), default=True)
    guests_open = models.BooleanField(_("guests may play"), default=True)
    api_open = models.BooleanField(
        _("programs may use the API"),
        default=True,
        db_default=True,
        help_text=_("Otherwise no token works, and no bot account can be made or invited."),
    )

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
