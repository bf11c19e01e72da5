"""The one list of what belongs to a person. A test fails while a column that refers to one is not on it."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any

from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts import passwords, phones, tokens
from accounts.belongings import Belonging, Merge, in_pages
from accounts.guests import KEPT_FOR_GOOD, KEPT_WITH_HISTORY
from accounts.models import Login, Token, User
from games.clubs import belongings as clubs
from games.competitions import organising as competitions
from games.competitions.organising import involving
from games.history.records import may_open, record_of
from games.media import photos, recordings
from games.models import (
    Appointment,
    Call,
    Career,
    Competition,
    Entrant,
    Glimpse,
    Match,
    Member,
    Message,
    NameClaim,
    Pairing,
    Photo,
    Player,
    Preferences,
    Promise,
    PuzzleTry,
    Rating,
    Recording,
    Result,
    Review,
    Room,
    Ruling,
    ScoreSheet,
    Seat,
    Upload,
    Visitor,
    Vote,
    Whereabouts,
)
from games.puzzles import scoring as puzzles
from games.ratings import ladder, statistics

from . import places


def _fields(row: object, *wanted: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in wanted}


def _base64(content: bytes | memoryview) -> str:
    return b64encode(content).decode()


def _line(line: Message) -> dict[str, Any]:
    sound = {"mp3": _base64(line.speech.mp3)} if hasattr(line, "speech") else {}
    return {"at": line.at, "text": str(line), **sound}


def _records(user: User, part: Any = Player) -> Iterator[dict[str, Any]]:
    own = Match.objects.filter(pk__in=part.objects.filter(user=user).values("match")).select_related("room")
    return (record_of(match) for match in in_pages(own) if may_open(match, user.pk))


def _move_matches(merge: Merge) -> None:
    Player.objects.filter(user=merge.guest).update(user=merge.into)
    statistics.hand_over(merge.guest.pk, merge.into.pk)
    ladder.work_out_again(merge.into.pk)


def _move_preferences(merge: Merge) -> None:
    if not Preferences.objects.filter(user=merge.into).exists():
        Preferences.objects.filter(user=merge.guest).update(user=merge.into)


def _wrong_passwords(user: User) -> Any:
    return AccessAttempt.objects.filter(username=passwords.counted_as(user.username))


def _blank_in_admins_log(user: User) -> None:
    about = LogEntry.objects.filter(content_type__app_label="accounts", content_type__model="user")
    about.filter(object_id=str(user.pk)).update(object_repr=f"#{user.pk}")


def _counted(words: str, number: int) -> str:
    return words % number if number else ""


def _named(words: str, found: Any) -> str:
    return words % _(", ").join(found) if found else ""


BELONGINGS = (
    Belonging(
        "matches",
        (Player.user, Result.user, Career.user, Pairing.user, Pairing.other),
        export=_records,
        move=_move_matches,
        lock=places.lock,
        summary=lambda user: _counted(
            _("Matches: %d"), Player.objects.filter(user=user).values("match").distinct().count()
        ),
        keeps_guest_for=KEPT_WITH_HISTORY,
    ),
    Belonging(
        "seats",
        (Seat.user, Seat.owner, Visitor.user, Room.host, Vote.proposer, Glimpse.user, Call.user),
        export=lambda user: Seat.objects.filter(user=user).values("room__number", "name"),
        move=places.move,
        erase=places.erase,
        obstacle=places.obstacle,
        summary=lambda user: _named(
            _("A seat in room %s"), Seat.objects.filter(user=user).values_list("room__number", flat=True)
        ),
        keeps_guest_for=KEPT_WITH_HISTORY,
    ),
    Belonging(
        "chat",
        (Message.user,),
        export=lambda user: map(_line, in_pages(user.messages.select_related("speech"))),
        move=places.move_chat,
        erase=places.erase_chat,
    ),
    Belonging(
        "competitions",
        (Entrant.user,),
        export=lambda user: Entrant.objects.filter(user=user).values(
            "competition__name", "name", "withdrawn"
        ),
        move=competitions.move_entries,
        erase=lambda user: competitions.lock([user.pk]),
        lock=competitions.lock,
        obstacle=competitions.obstacle,
        summary=lambda user: _counted(
            _("Competitions: %d"), Competition.objects.filter(involving(user.pk)).count()
        ),
        keeps_guest_for=KEPT_WITH_HISTORY,
    ),
    Belonging(
        "competitions_run",
        (Competition.organiser, Competition.deputy),
        export=lambda user: Competition.objects.filter(Q(organiser=user) | Q(deputy=user)).values("name"),
        move=competitions.move_offices,
        keeps_guest_for=KEPT_WITH_HISTORY,
    ),
    Belonging(
        "clubs",
        (Member.user, NameClaim.steward),
        export=lambda user: Member.objects.filter(user=user).values(
            "club__name", "name", "status", "is_steward", "joined_at"
        ),
        move=clubs.move,
        erase=clubs.erase,
        lock=lambda user_ids: list(clubs.each_club(user_ids)),
        obstacle=clubs.obstacle,
        summary=lambda user: _named(
            _("A place in %s, with its standings"),
            Member.objects.of(user.pk).current().values_list("club__name", flat=True),
        ),
        keeps_guest_for=KEPT_FOR_GOOD,
        keeps_guest_if=Q(status=Member.Status.IN),
    ),
    Belonging(
        "times_to_play",
        (Promise.user, Appointment.proposer),
        export=lambda user: Promise.objects.filter(user=user).values("appointment__club__name", "starts_at"),
        move=clubs.move_promises,
    ),
    Belonging(
        "pages_open",
        (Whereabouts.user,),
        export=lambda user: Whereabouts.objects.filter(user=user).values("page", "seen_at"),
        move=None,
    ),
    Belonging(
        "rulings",
        (Ruling.user,),
        export=lambda user: Ruling.objects.filter(user=user).values(
            "club__name", "kind", "facts", "reason", "at"
        ),
        move=lambda merge: Ruling.objects.filter(user=merge.guest).update(user=merge.into),
    ),
    Belonging(
        "scores_kept",
        (ScoreSheet.user,),
        export=lambda user: _records(user, ScoreSheet),
        move=lambda merge: ScoreSheet.objects.filter(user=merge.guest).update(user=merge.into),
        summary=lambda user: _counted(_("Score sheets: %d"), ScoreSheet.objects.of(user.pk).count()),
        keeps_guest_for=KEPT_WITH_HISTORY,
    ),
    Belonging(
        "reviews",
        (Review.user,),
        export=lambda user: (
            {"match": each.match.key, **_fields(each, "findings", "good_moves")}
            for each in in_pages(Review.objects.filter(user=user).select_related("match"))
        ),
        move=lambda merge: Review.objects.filter(user=merge.guest).update(user=merge.into),
    ),
    Belonging(
        "puzzles",
        (PuzzleTry.user,),
        export=lambda user: PuzzleTry.objects.of(user.pk).values("key", "solved", "change", "at"),
        move=puzzles.move,
        summary=lambda user: _counted(_("Puzzles tried: %d"), PuzzleTry.objects.of(user.pk).count()),
        keeps_guest_for=KEPT_WITH_HISTORY,
    ),
    Belonging(
        "uploads",
        (Upload.user,),
        export=lambda user: (
            each.record for each in in_pages(Upload.objects.filter(user=user).defer("record"))
        ),
        move=lambda merge: Upload.objects.filter(user=merge.guest).update(user=merge.into),
        summary=lambda user: _counted(_("Uploaded records: %d"), Upload.objects.filter(user=user).count()),
    ),
    Belonging(
        "recordings",
        (Recording.user,),
        export=lambda user: (
            {"name": each.name, "mp3": _base64(each.mp3)} for each in Recording.objects.filter(user=user)
        ),
        move=recordings.move,
        summary=lambda user: _counted(_("Recorded calls: %d"), Recording.objects.filter(user=user).count()),
        keeps_guest_for=KEPT_WITH_HISTORY,
    ),
    Belonging(
        "photo",
        (Photo.user,),
        export=lambda user: ({"jpeg": _base64(each.jpeg)} for each in Photo.objects.filter(user=user)),
        move=photos.move,
    ),
    Belonging(
        "preferences",
        (Preferences.user,),
        export=lambda user: _fields(Preferences.of(user.pk), *Preferences.SWITCHES, "last_room"),
        move=_move_preferences,
    ),
    # Never moved: the guest's other phones must not become someone whose password they never gave.
    Belonging(
        "phones",
        (Login.user,),
        export=lambda user: (
            _fields(each, "device", "role", "since", "used_at") for each in phones.logins_of(user)
        ),
        move=None,
        summary=lambda user: _counted(
            _("Other phones that will be logged out: %d"), len(phones.logins_of(user)) - 1
        ),
        # Someone whose phone is lent, or shared, is not seen meanwhile.
        keeps_guest_for=KEPT_WITH_HISTORY,
        keeps_guest_if=Q(role=Login.Role.OWNER, session_key=None),
    ),
    # A guest has none of the rest.
    Belonging(
        "ratings", (Rating.user,), lambda user: user.ratings.values("players", "points", "matches"), move=None
    ),
    Belonging("bots", (User.owner,), lambda user: user.bots.values("username", "date_joined"), move=None),
    Belonging(
        "tokens",
        (Token.user,),
        export=lambda user: tokens.held_by(user).values(
            "name", "user__username", "scope", "created_at", "used_at"
        ),
        move=None,
    ),
    Belonging(
        "wrong_passwords",
        (AccessAttempt.username,),
        export=lambda user: _wrong_passwords(user).values("attempt_time", "failures_since_start"),
        move=None,
        erase=lambda user: _wrong_passwords(user).delete(),
    ),
    Belonging(
        "admin_groups",
        (User.groups.through.user, User.user_permissions.through.user, LogEntry.user),
        export=lambda user: user.groups.values("name"),
        move=None,
        erase=_blank_in_admins_log,
    ),
)
