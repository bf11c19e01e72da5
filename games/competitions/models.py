"""A competition, its entrants and its tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models, transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dtz_site.common.db import OfUsers
from games.models.match import unguessable_key
from games.models.occupant import BOT_LEVELS


class CompetitionQuerySet(models.QuerySet["Competition"]):
    def due(self, by: datetime) -> Self:
        """Within a round, no wait is longer than a moment. A later time was written as the clock stepped."""
        far_off = models.Q(due_at__gt=timezone.now() + 2 * Competition.BETWEEN_DEALS)
        is_between_rounds = models.Q(status__in=[Competition.Status.ENTERING, Competition.Status.RESTING])
        return self.filter(models.Q(due_at__lte=by) | (far_off & ~is_between_rounds))


class Competition(models.Model):
    BETWEEN_DEALS = timedelta(seconds=15)
    BETWEEN_ROUNDS = timedelta(minutes=3)
    PUT_OFF_FOR = timedelta(minutes=10)

    class Status(models.TextChoices):
        ENTERING = "entering", _("Open for entries")
        PLAYING = "playing", _("In play")
        RESTING = "resting", _("Between rounds")
        FINISHED = "finished", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")

    key = models.CharField(max_length=24, unique=True, default=unguessable_key)
    name = models.CharField(_("name"), max_length=40)
    organiser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("organiser")
    )
    deputy = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("deputy")
    )
    listed = models.BooleanField(default=False)
    # Whose members alone may look and enter.
    club = models.ForeignKey("Club", models.PROTECT, null=True, related_name="competitions")
    starts_at = models.DateTimeField(null=True)
    options = models.JSONField(_("rules"))
    rounds = models.PositiveSmallIntegerField(_("rounds"))
    pick_seats = models.BooleanField(default=False)
    swiss = models.BooleanField(default=False)
    bot = models.CharField(_("bot"), max_length=8, choices=BOT_LEVELS, default="normal")
    # Deals a round in duplicate mode; 0 for ordinary matches.
    duplicate_deals = models.PositiveSmallIntegerField(_("duplicate deals"), default=0)

    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.ENTERING)
    round = models.PositiveSmallIntegerField(_("round"), default=0)
    # Whether the next round has been put off once already, for too few entrants or for a latecomer.
    is_put_off = models.BooleanField(default=False)
    # The hands that every table of a duplicate round gets. Never shown.
    deals = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = CompetitionQuerySet.as_manager()

    class Meta:
        verbose_name = _("competition")
        verbose_name_plural = _("competitions")
        indexes = [
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="competition_due"),
            models.Index(
                fields=["status", "-id"], condition=models.Q(listed=True), name="competition_listed"
            ),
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

    @property
    def is_between_rounds(self) -> bool:
        return self.status in (self.Status.ENTERING, self.Status.RESTING)

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.CANCELLED)

    @property
    def has_a_round_to_come(self) -> bool:
        return not self.is_over and self.round < self.rounds

    def is_still_playing(self, heat: "Heat", boards_ended: int) -> bool:
        """Between two duplicate deals too."""
        is_on = self.status == self.Status.PLAYING and heat.round == self.round
        return is_on and not heat.called_off and boards_ended < self.boards_a_round

    def is_run_by(self, user_id: int | None) -> bool:
        return user_id is not None and user_id in (self.organiser_id, self.deputy_id)


class EntrantQuerySet(OfUsers["Entrant"]):
    def waiting(self) -> Self:
        """For the organiser's answer."""
        return self.filter(asking=True, refused=False)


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
    # A latecomer, or someone withdrawn, whom the organiser has not admitted; and whether the answer was no.
    asking = models.BooleanField(default=False)
    refused = models.BooleanField(default=False)
    # The rounds that had been drawn by then.
    joined_after = models.PositiveSmallIntegerField(default=0)
    # Never opened their last table, and has not checked in since.
    absent = models.BooleanField(default=False)

    objects = EntrantQuerySet.as_manager()

    class Meta:
        verbose_name = _("entrant")
        verbose_name_plural = _("entrants")
        ordering = ["id"]
        constraints = [models.UniqueConstraint("competition", "user", name="one_entry_a_person")]

    def __str__(self) -> str:
        return self.name

    @property
    def entry_id(self) -> int:
        """The same for both of a fixed pair, for good. Results belong to it."""
        return min(self.pk, self.partner_id or self.pk)

    @property
    def is_latecomer(self) -> bool:
        """Not admitted, and never was."""
        return self.asking and not self.withdrawn

    @property
    def is_drawn(self) -> bool:
        """Whether the next round has a seat for them."""
        return self.user_id is not None and not (self.withdrawn or self.asking or self.absent)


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


@contextmanager
def changing_competition(competition_id: int) -> Iterator[Competition]:
    """Lock no room inside this but a new one: settlements and merges take the locks the other way round."""
    with transaction.atomic():
        Competition.objects.filter(pk=competition_id).update(revision=F("revision") + 1)
        competition = Competition.objects.get(pk=competition_id)
        yield competition
        competition.save()
