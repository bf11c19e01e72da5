import secrets

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dtz_site.common.db import OfUsers

from .occupant import Occupant


def unguessable_key() -> str:
    return secrets.token_hex(12)


def turn_name(match_id: int, version: int, undos: int) -> str:
    """A move's number comes again after one is taken back, but its turn's name never does."""
    return f"{match_id}:{version}:{undos}" if undos else f"{match_id}:{version}"


class MatchQuerySet(models.QuerySet["Match"]):
    def in_play(self) -> "MatchQuerySet":
        """At the site's own tables."""
        return self.filter(ending="", offline=False)


class Match(models.Model):
    """The rules, the dealt cards and the move log are the truth; the rest here follows from them."""

    class Ending(models.TextChoices):
        NONE = "", _("In play")
        PLAYED_OUT = "played_out", _("Finished")
        # To its end, by bots, for entrants who never came.
        UNATTENDED = "unattended", _("Nobody came")
        # By a vote, or because everyone had gone.
        DISSOLVED = "dissolved", _("Dissolved")
        # The same, but rated, and a side had abandoned it. Whoever stayed wins.
        ABANDONED = "abandoned", _("Abandoned")
        # By an admin or an organiser, so that nobody counts as having abandoned it.
        CALLED_OFF = "called_off", _("Ended by an admin or the organiser")
        LAPSED = "lapsed", _("The pause ran out, so nobody wins")

    class Status(models.TextChoices):
        """As the engine, a record and the API tell it."""

        IN_PROGRESS = "in_progress", _("In play")
        FINISHED = "finished", _("Finished")
        DISSOLVED = "dissolved", _("Dissolved")

    class Due(models.TextChoices):
        TIMEOUT = "timeout"
        BOT = "bot"
        SLOW_BOT = "slow_bot"
        DEAL = "deal"
        SETTLE = "settle"
        COUNSEL = "counsel"

    class Ladder(models.TextChoices):
        """What it can do to its player's rank. See `games.table.stakes`."""

        EITHER_WAY = "either_way"
        NO_GAIN = "no_gain"

    key = models.CharField(max_length=24, unique=True, default=unguessable_key)
    room = models.ForeignKey("Room", models.PROTECT, related_name="matches", verbose_name=_("room"))
    rules = models.JSONField(_("rules"))
    turn_seconds = models.PositiveSmallIntegerField(_("seconds a turn"))
    first_leader = models.PositiveSmallIntegerField()
    public = models.BooleanField(_("public"), default=False)
    rated = models.BooleanField(_("rated"), default=False)
    # Open to nobody, while other tables still play the same cards.
    sealed = models.BooleanField(default=False)
    # False unless the site dealt for this match alone: a position played on, a duplicate deal, real cards.
    in_statistics = models.BooleanField(default=True)
    # The coach was on at some time, so it counts toward nothing.
    coached = models.BooleanField(_("coached"), default=False)
    # The coach's move, with the name of the turn that it is for.
    counsel = models.JSONField(default=dict)
    ladder = models.CharField(max_length=10, blank=True, default="", choices=Ladder)
    daily = models.ForeignKey("DailyDeal", models.PROTECT, null=True, related_name="tries")
    # Played with real cards. It has a `score_sheet` in place of deals and moves, and its room was never open.
    offline = models.BooleanField(_("real cards"), default=False)
    # If it was played on from a replay: the key of that match or upload, the deal and the move.
    origin = models.JSONField(default=list)

    ending = models.CharField(_("status"), max_length=10, choices=Ending, default=Ending.NONE, blank=True)
    version = models.PositiveIntegerField(_("moves"), default=0)
    # How many times the log was cut back.
    undos = models.PositiveIntegerField(default=0)
    deal_number = models.PositiveSmallIntegerField(_("deals"), default=0)
    paused = models.BooleanField(default=False)
    # When the current turn, or the wait after a deal, began. None while the clocks are stopped.
    waiting_since = models.DateTimeField(null=True)
    stopped_since = models.DateTimeField(null=True)
    due = models.CharField(max_length=8, blank=True, choices=Due)
    due_at = models.DateTimeField(null=True)

    started_at = models.DateTimeField(_("started"), default=timezone.now)
    ended_at = models.DateTimeField(_("ended"), null=True)
    settled_at = models.DateTimeField(null=True)
    # The order in which matches changed the ratings. None if this one did not.
    rating_order = models.PositiveBigIntegerField(null=True, unique=True)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name = _("match")
        verbose_name_plural = _("matches")
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="match_due"),
            models.Index(fields=["ending", "-id"], name="match_ending"),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("score_sheet" if self.offline else "match", args=[self.key])

    @property
    def status(self) -> Status:
        if not self.ending:
            return self.Status.IN_PROGRESS
        return self.Status.FINISHED if self.ending in PLAYED_TO_THE_END else self.Status.DISSOLVED

    @property
    def is_decided(self) -> bool:
        """Whether it has a winner."""
        return self.ending in DECIDED

    @property
    def is_played_on(self) -> bool:
        """From a replay. Early releases kept no `origin`."""
        return not (self.in_statistics or self.offline or self.daily_id or hasattr(self, "board"))


PLAYED_TO_THE_END = frozenset({Match.Ending.PLAYED_OUT, Match.Ending.UNATTENDED})
DECIDED = frozenset({Match.Ending.PLAYED_OUT, Match.Ending.ABANDONED})


class Absence(models.TextChoices):
    """Why a seat's side ranks last, whatever its total."""

    LEFT = "left", _("left the match")
    AWAY = "away", _("was away for too long")
    # Stored before the two were told apart.
    GONE = "gone", _("left, or was away for too long")
    NO_SHOW = "no_show", _("never came to the table")


class Player(Occupant):
    """One occupancy of a seat in a match. A seat that changes hands gets another row."""

    class Arrival(models.TextChoices):
        START = "start", _("from the start")
        APPROVED = "approved", _("approved by the table")
        RETURNED = "returned", _("took the seat back")
        STOOD_IN = "stood_in", _("took a seat that nobody was playing")
        LENT = "lent", _("asked to by its holder")

    match = models.ForeignKey(Match, models.CASCADE, related_name="players")
    arrival = models.CharField(_("arrival"), max_length=8, choices=Arrival, default=Arrival.START)
    since_move = models.PositiveIntegerField(default=0)
    # These three are set when the match ends, for the last occupant of each seat.
    absence = models.CharField(max_length=8, blank=True, choices=Absence)
    abandoned_at = models.DateTimeField(null=True)
    # A bot or the clock made most of the seat's moves.
    by_bot = models.BooleanField(default=False)

    objects = OfUsers["Player"].as_manager()

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        ordering = ["id"]
        indexes = [models.Index(fields=["user", "-match"], name="player_history")]


class Deal(models.Model):
    """A deal's cards. One numbered past the match's `deal_number` is preset, and not yet dealt."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="deals")
    number = models.PositiveSmallIntegerField()
    hands = models.JSONField()
    # The engine's DealScore once the deal has ended, so that loading a table replays only the last deal.
    score = models.JSONField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("match", "number", name="one_deal_a_number")]

    def __str__(self) -> str:
        return f"{self.match_id}/{self.number}"


class Move(models.Model):
    class By(models.TextChoices):
        PERSON = "person", _("the player")
        TIMEOUT = "timeout", _("the clock")
        AUTOPLAY = "autoplay", _("autoplay")
        BOT = "bot", _("a bot")
        COPIED = "copied", _("copied from another match")

    match = models.ForeignKey(Match, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    deal_number = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()
    cards = models.CharField(max_length=200, blank=True)
    by = models.CharField(max_length=8, choices=By)
    at = models.DateTimeField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("match", "number", name="one_move_a_number")]

    def __str__(self) -> str:
        return f"{self.match_id}:{self.number}"


class Result(Occupant):
    """What the last occupant of a seat got from a match. `games.table.verdicts` decides it."""

    class RatingRule(models.TextChoices):
        BY_PLACE = "by_place"
        NO_GAIN = "no_gain"
        SPARED = "spared"

    match = models.ForeignKey(Match, models.CASCADE, related_name="results")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="results", verbose_name=_("user")
    )
    side = models.PositiveSmallIntegerField()
    place = models.PositiveSmallIntegerField(_("place"))
    won = models.BooleanField(default=False)
    absence = models.CharField(_("absence"), max_length=8, blank=True, choices=Absence)
    by_bot = models.BooleanField(_("mostly played by a bot"), default=False)
    rating_rule = models.CharField(max_length=8, choices=RatingRule, default=RatingRule.BY_PLACE)
    score = models.IntegerField(_("score"))
    bonus = models.IntegerField(_("bonus"))
    end_reward = models.IntegerField(_("end reward"))
    total = models.IntegerField(_("total"))
    # How many tricks the seat took with each shape that earned a bonus.
    bonus_shapes = models.JSONField(default=dict)
    # Outlives the account, so that the others' ratings can still be rebuilt.
    rating = models.ForeignKey("Rating", models.SET_NULL, null=True, related_name="results", db_index=False)
    rating_after = models.IntegerField(null=True)
    rating_change = models.IntegerField(null=True)
    # On the ladder, for a match against bots that moved it.
    rank_after = models.IntegerField(null=True)
    rank_change = models.IntegerField(null=True)

    class Meta:
        verbose_name = _("result")
        verbose_name_plural = _("results")
        ordering = ["index"]
        constraints = [models.UniqueConstraint("match", "index", name="one_result_a_seat")]
        indexes = [models.Index(fields=["rating", "-id"], name="result_rating_history")]

    def beat(self, other: "Result") -> bool:
        """In a head-to-head count. Partners win together, and opponents by the better place."""
        return self.won if self.side == other.side else self.place < other.place and self.match.is_decided
