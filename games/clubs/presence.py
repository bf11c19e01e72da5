"""Which members are on the site, and what each is doing."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import IntegrityError, OperationalError
from django.db.models import Q, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models import Member, Room, Seat, Visitor, Whereabouts

HERE_FOR = timedelta(seconds=30)


class Doing(TextChoices):
    """Of several at once, the first counts. The last six are the kinds of `Whereabouts.Page`."""

    PLAYING = "playing", _("playing")
    PLAYING_ELSEWHERE = "elsewhere", _("playing elsewhere")
    WAITING = "waiting", _("at a table")
    WITH_BOTS = "bots", _("playing bots")
    WATCHING = "watching", _("watching")
    IN_A_ROOM = "room", _("in another room")
    CLUB = "club", _("free")
    LOBBY = "lobby", _("in the lobby")
    LESSON = "lesson", _("in a lesson")
    HISTORY = "history", _("looking at matches")
    OTHER = "other", _("browsing")
    HIDDEN = "hidden", _("page in the background")


class Present(NamedTuple):
    member: Member
    doing: Doing


def note_pages(pages: Iterable[tuple[int, str]]) -> None:
    """Takes users' ids, each with the kind of a page that they have open."""
    now = timezone.now()
    rows = [Whereabouts(user_id=user_id, page=page, seen_at=now) for user_id, page in sorted(set(pages))]
    # On a full disk the page is shown all the same, and its user may have been deleted just now.
    with suppress(OperationalError, IntegrityError):
        Whereabouts.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["user", "page"], update_fields=["seen_at"]
        )


def note_visit(member: Member) -> None:
    """To the club's own page, which then comes first in her lobby."""
    assert member.user_id is not None
    note_pages([(member.user_id, Whereabouts.Page.CLUB)])
    with suppress(OperationalError):
        Member.objects.filter(pk=member.pk).update(seen_at=timezone.now())


def note_gone(user_id: int) -> None:
    Whereabouts.objects.filter(user=user_id).delete()


def here_in(club_ids: Collection[int]) -> dict[int, list[Present]]:
    """By club, in four queries for all."""
    members = Member.objects.current().filter(club__in=club_ids)
    theirs, since = Q(user__in=members.values("user")), timezone.now() - HERE_FOR
    pages = Whereabouts.objects.filter(theirs, seen_at__gt=since).order_by("seen_at", "page")
    # She has gone on from an earlier page, but one in the background says least.
    latest: dict[int | None, str] = dict(
        sorted(pages.values_list("user", "page"), key=lambda row: row[1] != Doing.HIDDEN)
    )
    watching = set(
        Visitor.objects.filter(theirs, removed=False, seen_at__gt=since).values_list("user", flat=True)
    )
    seats = defaultdict(list)
    for seat in Seat.objects.filter(theirs, away_since=None).noting_company().select_related("room__match"):
        seats[seat.user_id].append(seat)
    found = defaultdict(list)
    for member in members.filter(user__in={*latest, *watching, *seats}).select_related("user"):
        doings = {_at_a_table(seat, member.club_id) for seat in seats[member.user_id]}
        doings |= {latest.get(member.user_id), member.user_id in watching and Doing.WATCHING}
        found[member.club_id].append(Present(member, next(each for each in Doing if each in doings)))
    return found


def _at_a_table(seat: Any, club_id: int) -> object:
    room = seat.room
    if room.status != Room.Status.PLAYING or room.is_paused:
        return Doing.WAITING if room.club_id == club_id else Doing.IN_A_ROOM
    if not seat.has_company:
        return Doing.WITH_BOTS
    return Doing.PLAYING if room.club_id == club_id else Doing.PLAYING_ELSEWHERE
