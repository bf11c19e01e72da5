from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from dtz_site.common.names import MAX_CODE_POINTS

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
    def locked(self, user_id: int | None, **as_read: Any) -> "User | None":
        """If they are still there, and as they were read.

        Whatever gives someone a way in, or ends one, holds this lock. So neither can slip past the other.
        """
        return self.filter(pk__in=[user_id], **as_read).select_for_update(no_key=True).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        # Phones capitalise the first letter by themselves.
        return self.get(username__iexact=username)


class User(AbstractUser):
    """A guest has no password: only phones, and a recovery link. A bot has only tokens."""

    nickname = models.CharField(_("nickname"), max_length=MAX_CODE_POINTS, blank=True)
    avatar = models.CharField(_("avatar"), max_length=8, blank=True, choices=AVATARS)
    # The key of her photo, if she has one. It is new with each.
    photo = models.CharField(max_length=16, blank=True, db_default="")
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


class Login(models.Model):
    """A phone's way into a person. Only `accounts.phones` changes one."""

    class Role(models.TextChoices):
        OWNER = "owner"
        BORROWER = "borrower"
        # These two open nothing. They are kept so that going sheds no ban, mute or removal.
        FORMER_OWNER = "former_owner"
        FORMER_BORROWER = "former_borrower"

    class Way(models.TextChoices):
        NICKNAME = "nickname"
        PASSWORD = "password"
        LINK = "link"
        CLAIM = "claim"

    # The random key in the phone's cookie. Everyone who plays on that phone has a row with it.
    phone = models.CharField(max_length=32)
    user = models.ForeignKey(User, models.CASCADE, related_name="logins")
    role = models.CharField(max_length=15, choices=Role)
    came_by = models.CharField(max_length=8, choices=Way, blank=True)
    # Set for the one who is using the phone now.
    session_key = models.CharField(max_length=40, null=True, blank=True, unique=True)
    # False until the phone has come back with that session. The answer that holds it may have been lost.
    has_arrived = models.BooleanField(default=True)
    # A phone that came on a steward's word alone does nothing final, while her others can still object.
    on_trial_until = models.DateTimeField(null=True)
    # Follows from the password, so that a new one ends this, however it was set.
    proof = models.CharField(max_length=64)
    device = models.CharField(max_length=20, blank=True)
    in_wechat = models.BooleanField(default=False)
    since = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-used_at", "-id"]
        constraints = [models.UniqueConstraint("phone", "user", name="one_login_a_person")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.role}"

    @property
    def is_open(self) -> bool:
        """The one judge of whether a phone may be this person, for pages, polls and sockets alike."""
        is_proven = constant_time_compare(self.proof, self.user.get_session_auth_hash())
        return self.role in (self.Role.OWNER, self.Role.BORROWER) and self.user.is_active and is_proven

    @property
    def is_borrowed(self) -> bool:
        return self.role == self.Role.BORROWER

    @property
    def is_on_trial(self) -> bool:
        return self.on_trial_until is not None and timezone.now() < self.on_trial_until

    @property
    def only_plays(self) -> bool:
        """Borrowed by someone who came from elsewhere. Whoever picks it up must not act for her for good."""
        return self.is_borrowed and not (self.user.is_guest and self.came_by == self.Way.NICKNAME)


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
