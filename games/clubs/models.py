"""A club, its members, and what each match gave them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models, transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dtz_site.common.db import OfUsers
from games.models.match import unguessable_key

EVENING_ENDS_AT_HOUR = 5


class Club(models.Model):
    """Changed only inside `games.clubs.models.changing_club`, as are its members and rule sets."""

    key = models.CharField(max_length=24, unique=True, default=unguessable_key)
    # Of links that were replaced. They still lead members here, and nobody else.
    former_keys = models.JSONField(default=list)
    name = models.CharField(_("name"), max_length=30)
    notice = models.TextField(_("notice"), max_length=500, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64)
    on_approval = models.BooleanField(_("joining needs approval"), default=False)
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("clubs")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.key])

    def evening_of(self, moment: datetime) -> date:
        """The small hours belong to the evening before."""
        local = moment.astimezone(ZoneInfo(self.time_zone))
        return (local - timedelta(hours=EVENING_ENDS_AT_HOUR)).date()


class MemberQuerySet(OfUsers["Member"]):
    def current(self) -> Self:
        return self.filter(status=Member.Status.IN)

    def active(self) -> Self:
        """Less those who are banned."""
        return self.current().filter(user__is_active=True)

    def stewards(self) -> Self:
        return self.active().filter(is_steward=True)


class Member(models.Model):
    """Outlives leaving, and the account, so that the standings stay whole."""

    class Status(models.TextChoices):
        ASKING = "asking", _("Waiting for approval")
        DECLINED = "declined", _("Declined")
        IN = "in", _("Member")
        LEFT = "left", _("Has left")
        REMOVED = "removed", _("Removed")

    club = models.ForeignKey(Club, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("user")
    )
    name = models.CharField(_("name"), max_length=72)
    # Otherwise the name follows the account's nickname.
    named_by_steward = models.BooleanField(default=False)
    status = models.CharField(_("status"), max_length=8, choices=Status)
    # While they ask to join: what they were before, if anything. Taking the request back restores it.
    former_status = models.CharField(max_length=8, choices=Status, blank=True)
    is_steward = models.BooleanField(_("steward"), default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    # When she last opened the club's page, and last told a call "not today". Neither needs the club's lock.
    seen_at = models.DateTimeField(null=True)
    declined_at = models.DateTimeField(null=True)
    # When she lent her own calls to the club. The latest loan is the one that is heard.
    voice_lent_at = models.DateTimeField(null=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        ordering = ["id"]
        constraints = [models.UniqueConstraint("club", "user", name="one_membership_a_person")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_in(self) -> bool:
        return self.status == self.Status.IN

    @property
    def was_refused(self) -> bool:
        return bool({self.status, self.former_status} & {self.Status.REMOVED, self.Status.DECLINED})

    @property
    def has_left(self) -> bool:
        return self.Status.LEFT in (self.status, self.former_status)


class RuleSet(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="rule_sets")
    name = models.CharField(_("name"), max_length=16, blank=True)
    options = models.JSONField(_("rules"))
    # In place of deleting it, since its tables play on.
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class NameClaim(models.Model):
    """A phone's request to be a member who has no password."""

    class Status(models.TextChoices):
        OPEN = "open"
        REFUSED = "refused"
        CONFIRMED = "confirmed"
        USED = "used"

    member = models.ForeignKey(Member, models.CASCADE, related_name="claims")
    # Of the phone that asks.
    session_key = models.CharField(max_length=40, blank=True, db_index=True)
    # Shown to both, so that a steward can tell whose phone is asking.
    code = models.CharField(max_length=4)
    status = models.CharField(max_length=9, choices=Status, default=Status.OPEN)
    steward = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # Whether one of the member's own phones has shown her the question, and whether she said yes.
    was_shown = models.BooleanField(default=False)
    is_agreed = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.code


class Whereabouts(models.Model):
    """That a member has a page of some kind open. Seats and visits say the rest: see `presence`."""

    class Page(models.TextChoices):
        CLUB = "club"
        LOBBY = "lobby"
        LESSON = "lesson"
        HISTORY = "history"
        OTHER = "other"
        HIDDEN = "hidden"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    page = models.CharField(max_length=8, choices=Page)
    seen_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "page"], name="one_whereabouts_a_page")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.page}"


class Appointment(models.Model):
    """A time to play (约局)."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="appointments")
    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="+")
    proposer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    first_at = models.DateTimeField()
    weekly = models.BooleanField(default=False)
    # The proposer's. A weekly one keeps its hour there.
    time_zone = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.club_id}/{self.first_at}"

    def first_after(self, moment: datetime) -> datetime | None:
        if self.first_at > moment:
            return self.first_at
        if not self.weekly:
            return None
        # A zone's own arithmetic is by the wall clock, so a change of clocks can put it an hour either way.
        first, weeks = self.first_at.astimezone(ZoneInfo(self.time_zone)), (moment - self.first_at).days // 7
        times = ((first + timedelta(weeks=weeks + more)).astimezone(UTC) for more in range(3))
        return next(time for time in times if time > moment)


class Promise(models.Model):
    """A member's 我来, for one time of an appointment."""

    appointment = models.ForeignKey(Appointment, models.CASCADE, related_name="promises", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    starts_at = models.DateTimeField()
    # Later if she asks for time, and None once she has come.
    rings_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("appointment", "starts_at", "user", name="one_promise_a_time")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.starts_at}"


class ClubResultQuerySet(models.QuerySet["ClubResult"]):
    def ended(self) -> Self:
        return self.exclude(uncounted=ClubResult.Uncounted.UNFINISHED)

    def counted(self) -> Self:
        return self.filter(uncounted="")


class ClubResult(models.Model):
    """To whom a club credits the `Result` of a person's seat. Changed only inside `counting.recounting`."""

    class Uncounted(models.TextChoices):
        VOID = "void", _("Not in the standings: a steward has voided it.")
        UNFINISHED = "unfinished", _("Not in the standings until it has ended.")
        NO_DEAL = "no_deal", _("Not in the standings: no deal was finished.")
        ONE_SIDE = "one_side", _("Not in the standings: members did not sit on two sides.")

    club = models.ForeignKey("Club", models.CASCADE, related_name="results", db_index=False)
    # None for someone who is only a name.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="results", db_index=False)
    match = models.ForeignKey("Match", models.CASCADE, related_name="club_results", db_index=False)
    index = models.PositiveSmallIntegerField(default=0)
    side = models.PositiveSmallIntegerField()
    # These two are the same for all of a match's seats.
    evening = models.DateField()
    uncounted = models.CharField(max_length=10, blank=True, choices=Uncounted)
    # The rest is only of a seat that may gain.
    won = models.BooleanField(default=False)
    # One `Card` of the highest 喜 with which the seat took a trick, and the deal that it was in.
    xi = models.PositiveSmallIntegerField(null=True)
    xi_deal = models.PositiveSmallIntegerField(null=True)
    # The furthest that its side was behind after a deal, if it went on to the highest total.
    comeback = models.PositiveIntegerField(default=0)

    objects = ClubResultQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("match", "index", name="one_club_result_a_seat")]
        indexes = [
            models.Index(fields=["club", "-evening", "-match"], name="club_result_latest"),
            models.Index(fields=["member", "-evening", "-match"], name="member_result_latest"),
        ]

    def __str__(self) -> str:
        return f"{self.match_id}/{self.index}"


class Ruling(models.Model):
    """A change to a match that was already filed, for every member to see."""

    class Kind(models.TextChoices):
        """A label has places for the `facts`."""

        VOID = "void", _("%(name)s voided this match.")
        RESTORE = "restore", _("%(name)s brought this match back.")
        GIVE = "give", _("%(name)s gave the result of %(seat)s's seat to %(member)s.")
        TAKE = "take", _("%(name)s took the result of %(seat)s's seat out of the standings.")
        CORRECT = "correct", _("%(name)s changed the score sheet, which had ended at %(totals)s.")

    club = models.ForeignKey(Club, models.CASCADE, related_name="rulings")
    match = models.ForeignKey("Match", models.CASCADE, related_name="rulings")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=7, choices=Kind)
    facts = models.JSONField()
    reason = models.CharField(max_length=100, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.get_kind_display() % self.facts)


class PeriodSum(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    # The key of a `games.clubs.periods.Period`.
    period = models.CharField(max_length=20)
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class ClubStanding(PeriodSum):
    total = models.BigIntegerField(default=0)
    # In sixths, so that the mean of two sides or of three is exact.
    net_sixths = models.BigIntegerField(default=0)
    biggest_xi = models.ForeignKey(ClubResult, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("member", "period", name="one_standing_a_period")]

    def __str__(self) -> str:
        return f"{self.member_id}/{self.period}"

    @property
    def net(self) -> float:
        return self.net_sixths / 6

    @property
    def win_rate(self) -> float:
        return self.wins / self.matches


class ClubPairing(PeriodSum):
    """Partners win together. Against an opponent, a win is a better place."""

    other = models.ForeignKey(Member, models.CASCADE, related_name="+")
    as_partners = models.BooleanField()
    losses = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint("member", "period", "as_partners", "other", name="one_pairing_a_period")
        ]
        indexes = [
            models.Index(fields=["member", "period", "as_partners", "-wins", "matches"], name="best_partner")
        ]

    def __str__(self) -> str:
        return f"{self.member_id}/{self.other_id}/{self.period}"


@contextmanager
def changing_club(club_id: int) -> Iterator[Club]:
    """Lock no room inside this but a new one: settlements and merges take the locks the other way round."""
    with transaction.atomic():
        Club.objects.filter(pk=club_id).update(revision=F("revision") + 1)
        club = Club.objects.get(pk=club_id)
        yield club
        club.save()
