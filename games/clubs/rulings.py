"""What a steward decides about a match that is filed: whether it counts, and for whom."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from games.models import Club, ClubResult, Match, Member, Ruling
from games.refusals import Code, Refused

from . import counting
from .models import changing_club

Kind = Ruling.Kind

_NEWS_FOR, _MOST_NEWS = timedelta(days=14), 3


class Case(NamedTuple):
    steward: Member
    match: Match
    reason: str
    seen: int
    """How many rulings the match had on the steward's page."""


def set_void(case: Case, is_void: bool) -> None:
    with _deciding(case) as seats:
        if is_void == (seats[0].uncounted == ClubResult.Uncounted.VOID):
            raise Refused(Code.RULED_MEANWHILE)
        note(case.steward, case.match, Kind.VOID if is_void else Kind.RESTORE, case.reason)


def give(case: Case, index: int, member_id: int | None) -> None:
    """A member who has another seat of the match exchanges it, as when two played on each other's phones."""
    with _deciding(case) as seats:
        members = case.steward.club.members.in_bulk()
        seat = next(each for each in seats if each.index == index)
        if member_id and member_id not in members:
            raise Refused(Code.RULED_MEANWHILE)
        if seat.member_id == member_id:
            raise Refused(Code.ALREADY_THEIRS)
        moves = [(other, seat.member_id) for other in seats if member_id and other.member_id == member_id]
        names = dict(case.match.results.values_list("index", "name"))
        for given, to in [(seat, member_id), *moves]:
            given.member_id = to
            facts = {"seat": names[given.index], "member": members[to].name if to else ""}
            note(case.steward, case.match, Kind.GIVE if to else Kind.TAKE, case.reason, **facts)


def note(by: Member, match: Match, kind: Kind, reason: str = "", **facts: str) -> None:
    Ruling.objects.create(
        club_id=by.club_id,
        match=match,
        user_id=by.user_id,
        kind=kind,
        facts={"name": by.name, **facts},
        reason=reason,
        at=timezone.now(),
    )


def news(club: Club) -> list[Ruling]:
    latest = (
        club.rulings.select_related("match").prefetch_related("match__players").order_by("-pk")[:_MOST_NEWS]
    )
    return [ruling for ruling in latest if ruling.at > timezone.now() - _NEWS_FOR]


@contextmanager
def _deciding(case: Case) -> Iterator[list[ClubResult]]:
    with changing_club(case.steward.club_id) as club:
        if not club.members.stewards().filter(pk=case.steward.pk).exists():
            raise Refused(Code.NOT_STEWARD)
        case.match.refresh_from_db()
        if case.match.rulings.count() != case.seen or not case.match.ending:
            raise Refused(Code.RULED_MEANWHILE)
        with counting.recounting(case.match) as seats:
            yield seats
