"""A room, and what is in it: seats, visitors, votes and chat."""

from collections.abc import Iterable

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dtz_site.common.db import OfUsers

from .occupant import Occupant
from .options import ROOM_OPTIONS, STANDARD

EMOJI = ("👍", "😄", "😂", "😭", "😮", "🌹", "🍵", "🎉")


class Room(models.Model):
    """Changed only inside `games.table.changing`, as are its seats, visitors, votes and live match."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        PLAYING = "playing", _("Playing")
        CLOSED = "closed", _("Closed")
        ASIDE = "aside", _("Set aside after a fault")

    class Coach(models.TextChoices):
        """Either kind warns of a plain blunder, and lets moves be taken back."""

        QUIET = "quiet"
        ADVISING = "advising"

    class Purpose(models.TextChoices):
        LADDER = "ladder"
        DAILY = "daily"

    # Empty for a real table, whose room only holds the club and the lock of its match.
    number = models.CharField(_("room number"), max_length=6, db_index=True)
    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.WAITING)
    revision = models.PositiveBigIntegerField(default=0)
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("host")
    )
    match = models.ForeignKey("Match", models.SET_NULL, null=True, related_name="+", verbose_name=_("match"))

    rules = models.JSONField(_("rules"))
    turn_seconds = models.PositiveSmallIntegerField(
        _("seconds a turn"), default=ROOM_OPTIONS["turn_seconds"].default
    )
    public = models.BooleanField(_("public"), default=ROOM_OPTIONS["public"].default)
    rated = models.BooleanField(_("rated"), default=ROOM_OPTIONS["rated"].default)
    random_dealer = models.BooleanField(default=ROOM_OPTIONS["random_dealer"].default)
    pick_seats = models.BooleanField(default=ROOM_OPTIONS["pick_seats"].default)
    spectators = models.BooleanField(default=ROOM_OPTIONS["spectators"].default)
    chat = models.BooleanField(default=ROOM_OPTIONS["chat"].default)
    show_counts = models.BooleanField(default=ROOM_OPTIONS["show_counts"].default)
    card_counter = models.BooleanField(default=ROOM_OPTIONS["card_counter"].default)

    makes_way = models.CharField(max_length=8, default=ROOM_OPTIONS["makes_way"].default)
    locked = models.BooleanField(default=False)
    # Empty while it is off. See `games.table.coaching`.
    coach = models.CharField(max_length=8, blank=True, default="", choices=Coach)
    # These three say which `games.table.policy` the room has.
    arranged = models.BooleanField(default=False)
    purpose = models.CharField(max_length=6, blank=True, default="", choices=Purpose)
    rule_set = models.ForeignKey("RuleSet", models.PROTECT, null=True, related_name="+")
    # Whose members alone may enter.
    club = models.ForeignKey(
        "Club", models.PROTECT, null=True, related_name="rooms", db_index=False, verbose_name=_("club")
    )
    # Of an arranged match that is one of a series: its number, and how many there are.
    series = models.JSONField(default=list)
    changed_options = models.JSONField(default=list)
    # The last thing that everyone should be told once: its revision, its kind and whom it is about.
    news = models.JSONField(default=list)
    # At the table of a steward, or of a competition's organiser: the name of someone who waits for an answer.
    knocking = models.CharField(max_length=72, blank=True, default="")
    # Raised when the recordings that this table would hear have changed.
    voices_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    due_at = models.DateTimeField(null=True)
    # Why the room was set aside: see `games.table.damage`.
    fault = models.TextField(_("fault"), blank=True, default="")

    class Meta:
        verbose_name = _("room")
        verbose_name_plural = _("rooms")
        constraints = [
            models.UniqueConstraint("number", condition=~Q(status="closed"), name="one_open_room_a_number")
        ]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="room_due"),
            models.Index(fields=["status", "public"], name="room_listing"),
            models.Index(fields=["club", "status"], name="room_of_club"),
            models.Index(fields=["id"], condition=~Q(fault=""), name="room_aside"),
        ]

    def __str__(self) -> str:
        return self.number

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.number])

    @property
    def is_paused(self) -> bool:
        """For lists, which select the match along. A table has its own."""
        return self.match is not None and self.match.paused

    @property
    def holders(self) -> "Holders":
        """For lists, which fetch the seats along."""
        return Holders.of(self.seats.all())

    @property
    def options(self) -> dict[str, object]:
        """Everything that the host chooses in the form."""
        return {**STANDARD, **self.rules, **{name: getattr(self, name) for name in ROOM_OPTIONS}}


class Attendance(models.TextChoices):
    HERE = "here"
    # None of their pages has been heard from for a while.
    SILENT = "silent"
    # A bot account that has not answered its invitation.
    INVITED = "invited"
    # Seated by a competition, and not yet come.
    EXPECTED = "expected"
    # The same, having missed the last table too. So they are not waited for.
    MISSING = "missing"
    # Gone from a match, which a bot plays on: after coming to it, or without ever having come.
    LEFT = "left"
    WITHDRAWN = "withdrawn"


YET_TO_COME = frozenset({Attendance.INVITED, Attendance.EXPECTED, Attendance.MISSING})
GONE = frozenset({Attendance.LEFT, Attendance.WITHDRAWN})


class SeatQuerySet(OfUsers["Seat"]):
    def held_by(self, user_id: int | None) -> "SeatQuerySet":
        return self.of(user_id).exclude(attendance__in=GONE)

    def in_play(self) -> "SeatQuerySet":
        """Not in a paused match, which may wait for days."""
        return self.filter(room__status=Room.Status.PLAYING, room__match__paused=False)

    def noting_company(self) -> "SeatQuerySet":
        """Each gets `has_company`: whether anyone but its holder would mind a break."""
        people = Seat.objects.filter(room=OuterRef("room"), kind=Seat.Kind.PERSON).exclude(
            attendance__in=GONE
        )
        others = Exists(people.exclude(pk=OuterRef("pk")))
        return self.annotate(has_company=Q(others) | Q(room__arranged=True) | Q(room__match__rated=True))

    def with_company(self, wanted: bool = True) -> "SeatQuerySet":
        return self.exclude(attendance__in=GONE).noting_company().filter(Q(("has_company", wanted)))

    def invitations(self) -> "SeatQuerySet":
        return self.filter(attendance=Attendance.INVITED)


class Seat(Occupant):
    """An occupied seat of an open room. Only `games.table.attendance` changes how its holder attends."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    # Who may take it back during the match: whoever began in it, or has lent it.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # As `User.photo`. No match keeps it.
    photo = models.CharField(max_length=16, blank=True, default="")
    # The cards that its holder keeps together in this deal, as text. See `games.table.hand_groups`.
    groups = models.JSONField(default=list)
    # Since when its holder has played without a rest.
    since = models.DateTimeField(default=timezone.now)
    # Ready to start, or, between two deals, to go on.
    ready = models.BooleanField(default=False)
    at_result = models.BooleanField(default=False)
    wants_index = models.PositiveSmallIntegerField(null=True)
    attendance = models.CharField(max_length=9, choices=Attendance, default=Attendance.HERE)
    # Unless they are here. Moved on by any time during which the match's clocks were stopped.
    away_since = models.DateTimeField(null=True)
    # When an absence began that was too long for coming back to mend.
    abandoned_at = models.DateTimeField(null=True)
    # Stamped in bulk outside `changing`, so a loaded table's copy may be old.
    seen_at = models.DateTimeField(default=timezone.now)
    autoplay = models.BooleanField(default=False)
    timeouts = models.PositiveSmallIntegerField(default=0)

    objects = SeatQuerySet.as_manager()

    class Meta:
        verbose_name = _("seat")
        verbose_name_plural = _("seats")
        constraints = [
            models.UniqueConstraint("room", "user", name="one_seat_a_person"),
            models.CheckConstraint(
                condition=Q(attendance="here", away_since=None)
                | (~Q(attendance="here") & ~Q(away_since=None)),
                name="seat_is_away_since",
            ),
            models.CheckConstraint(
                condition=(Q(kind="house_bot", user=None) & ~Q(bot=""))
                | (~Q(kind="house_bot") & Q(user__isnull=False, bot="")),
                name="seat_has_one_occupant",
            ),
        ]
        indexes = [
            models.Index(
                fields=["seen_at"], condition=Q(away_since=None, user__isnull=False), name="seat_present"
            )
        ]

    @property
    def is_held(self) -> bool:
        """By a person or a bot account, who has not gone from it."""
        return self.user_id is not None and self.attendance not in GONE

    @property
    def is_away(self) -> bool:
        return self.user_id is not None and self.attendance != "here"

    @property
    def is_yet_to_come(self) -> bool:
        return self.attendance in YET_TO_COME


class Holders(list[Seat]):
    """The seats that are held, to be narrowed down: `holders.here.people`."""

    @classmethod
    def of(cls, seats: Iterable[Seat]) -> "Holders":
        return cls([seat for seat in seats if seat.is_held])

    @property
    def here(self) -> "Holders":
        return Holders([seat for seat in self if not seat.is_away])

    @property
    def away(self) -> "Holders":
        return Holders([seat for seat in self if seat.is_away])

    @property
    def people(self) -> "Holders":
        """Less the bot accounts, which neither vote, read score sheets nor inherit a room."""
        return Holders([seat for seat in self if seat.is_person])


class Visitor(models.Model):
    """Someone with no seat: a spectator, or a person whom the host removed."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="visitors")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=72)
    removed = models.BooleanField(default=False)
    # When they asked to play the next match.
    in_line_since = models.DateTimeField(null=True)
    # The seat whose holder shows them the hand, in this deal.
    behind = models.PositiveSmallIntegerField(null=True)
    # Their own, as soon as the trick has ended.
    wants_seat_back = models.BooleanField(default=False)
    # As a seat's.
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("room", "user", name="one_visit_a_person")]
        indexes = [models.Index(fields=["seen_at"], condition=Q(removed=False), name="visitor_watching")]

    def __str__(self) -> str:
        return self.name


class Vote(models.Model):
    class Kind(models.TextChoices):
        PAUSE = "pause"
        DISSOLVE = "dissolve"
        AUTOPLAY = "autoplay"
        CLAIM = "claim"
        LOOK = "look"

    match = models.ForeignKey("Match", models.CASCADE, related_name="votes")
    deal_number = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=8, choices=Kind)
    proposer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    proposer_name = models.CharField(max_length=72)
    # The seat that is to be played by a bot, or be handed or shown to the proposer.
    target = models.PositiveSmallIntegerField(null=True)
    agreed = models.JSONField(default=list)
    expires_at = models.DateTimeField()
    # None while the vote is open.
    passed = models.BooleanField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.match_id}"

    @property
    def is_a_request(self) -> bool:
        """From someone with no seat. It shows a hand, and must not be able to hold up the game."""
        return self.kind in (self.Kind.CLAIM, self.Kind.LOOK)


class Glimpse(models.Model):
    """That someone has seen a hand of the deal in play. It outlasts their leaving the room."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    index = models.PositiveSmallIntegerField()
    # From behind the chair, and not by having played it.
    as_onlooker = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("room", "user", name="one_hand_a_deal")]

    def __str__(self) -> str:
        return f"{self.user_id}/{self.index}"


class Call(models.Model):
    """To someone whom a waiting table wants. Only `games.table.calls` changes one."""

    class Answer(models.TextChoices):
        COMING = "coming", _("On my way")
        LATER = "later", _("In 10 min")
        NOT_TODAY = "not_today", _("Not today")

    room = models.ForeignKey(Room, models.CASCADE, related_name="calls", db_index=False)
    # If she leaves, it passes to someone who is still waiting.
    caller = models.ForeignKey(Seat, models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=72)
    # When it last rang. For someone who asked for time, when it will ring again.
    rings_at = models.DateTimeField()
    answer = models.CharField(max_length=9, blank=True, choices=Answer)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("room", "user", name="one_call_a_person")]

    def __str__(self) -> str:
        return self.name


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


THINGS = {"tea": _("Tea"), "flower": _("A flower"), "egg": _("An egg"), "thumb": _("Thumbs up")}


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
    # Something thrown, and the seat that it was thrown at.
    thing = models.CharField(max_length=8, blank=True, choices=THINGS, default="")
    # The seat that it was thrown at. `text` is then the name that was there.
    target = models.PositiveSmallIntegerField(null=True)
    # Of a voice message, whose sound is its `speech`.
    seconds = models.PositiveSmallIntegerField(default=0)
    at = models.DateTimeField(_("sent"), default=timezone.now)
    reported = models.BooleanField(_("reported"), default=False)
    # From everyone else until the deal has ended, because its sender has been shown a hand.
    withheld = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("reported message")
        verbose_name_plural = _("reported messages")
        indexes = [
            models.Index(fields=["-id"], condition=models.Q(reported=True), name="message_reported"),
            models.Index(fields=["room", "-id"], name="message_latest"),
        ]

    def __str__(self) -> str:
        return self.get_thing_display() or self.get_phrase_display() or self.text or f"{self.seconds}″"
