from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .match import unguessable_key
from .occupant import BOT_LEVELS


class Competition(models.Model):
    class Status(models.TextChoices):
        ENTERING = "entering", _("Open for entries")
        PLAYING = "playing", _("In play")
        RESTING = "resting", _("Between rounds")
        FINISHED = "finished", _("Finished")

    key = models.CharField(max_length=24, unique=True, default=unguessable_key)
    name = models.CharField(_("name"), max_length=40)
    organiser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("organiser")
    )
    options = models.JSONField(_("rules"))
    rounds = models.PositiveSmallIntegerField(_("rounds"))
    pick_seats = models.BooleanField(default=False)
    bot = models.CharField(_("bot"), max_length=8, choices=BOT_LEVELS, default="normal")
    # Deals a round in duplicate mode; 0 for ordinary matches.
    duplicate_deals = models.PositiveSmallIntegerField(_("duplicate deals"), default=0)

    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.ENTERING)
    round = models.PositiveSmallIntegerField(_("round"), default=0)
    # The hands that every table of a duplicate round gets. Never shown.
    deals = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("competition")
        verbose_name_plural = _("competitions")
        indexes = [
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="competition_due")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.key])

    @property
    def players(self) -> int:
        return int(self.options["players"])

    @property
    def boards_a_round(self) -> int:
        return self.duplicate_deals or 1


class Entrant(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="entrants")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("user")
    )
    name = models.CharField(_("name"), max_length=72)
    # Whoever enters by a link with this key becomes the fixed partner.
    partner_key = models.CharField(max_length=24, default=unguessable_key)
    partner = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The place picked for the next round, counted through the tables from 0.
    picked = models.PositiveSmallIntegerField(null=True)
    withdrawn = models.BooleanField(_("withdrawn"), default=False)

    class Meta:
        verbose_name = _("entrant")
        verbose_name_plural = _("entrants")
        ordering = ["id"]
        constraints = [models.UniqueConstraint("competition", "user", name="one_entry_a_person")]

    def __str__(self) -> str:
        return self.name


class Heat(models.Model):
    """One table in one round."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="heats")
    round = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField()
    # An entrant's id for each seat, or null for a bot.
    lineup = models.JSONField()
    called_off = models.BooleanField(default=False)

    class Meta:
        ordering = ["round", "number"]
        constraints = [models.UniqueConstraint("competition", "round", "number", name="one_heat_a_table")]

    def __str__(self) -> str:
        return f"{self.round}/{self.number}"


class Board(models.Model):
    """One match of a heat: the only one, or one for each duplicate deal."""

    heat = models.ForeignKey(Heat, models.CASCADE, related_name="boards")
    number = models.PositiveSmallIntegerField()
    match = models.OneToOneField("Match", models.PROTECT, related_name="board")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("heat", "number", name="one_board_a_number")]

    def __str__(self) -> str:
        return f"{self.heat_id}/{self.number}"
