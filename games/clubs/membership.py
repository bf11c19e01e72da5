"""Founding a club, joining and leaving it, and what its stewards decide about people."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from dtz_site.common import limits, names
from dtz_site.common.db import atomically
from games import access
from games.models import Club, Member, NameClaim
from games.models.match import unguessable_key
from games.models.occupant import bot_names
from games.refusals import Code, Refused
from games.table.policy import let_in

from . import tables
from .models import changing_club

Status = Member.Status

_FORMER_KEYS_KEPT = 20


def namesake(club: Club, name: str, but_for: int | None) -> Member | None:
    """A member whose name looks like this one, other than the user with that id."""
    others = club.members.current().but_for(but_for)
    return next((other for other in others if names.skeleton(other.name) == names.skeleton(name)), None)


def found(founder: User, name: str, options: Mapping[str, Any], time_zone: str) -> Club:
    # A form that was sent twice, or again after Back.
    for own in Member.objects.of(founder.pk).current().filter(is_steward=True, club__name=name):
        if own.club.rule_sets.filter(retired=False, options=options).exists():
            return own.club
    with transaction.atomic():
        club = Club.objects.create(name=name, time_zone=time_zone)
        club.rule_sets.create(options=options)
        join(club.pk, founder)
    return club


def join(club_id: int, user: User, beside: Collection[int] = ()) -> Member:
    """Lets the user in, or has them wait for a steward. `beside` are those whom their phone has known."""
    with changing_club(club_id) as club:
        let_in(user.pk)
        member = club.members.filter(user=user).first() or Member(club=club, user=user, name=user.name)
        has_steward = club.members.stewards().exists()
        if member.is_in or (member.status == Status.ASKING and has_steward):
            return member
        if Member.objects.of(user.pk).current().count() >= limits.CLUBS_A_USER:
            raise Refused(Code.TOO_MANY_CLUBS, most=limits.CLUBS_A_USER)
        if not has_steward:
            _reopen(club, member)
        elif not needs_approval(club, [user.pk, *beside]):
            _admit(club, member)
        elif club.members.filter(status=Status.ASKING).count() >= limits.REQUESTS_A_CLUB:
            raise Refused(Code.TOO_MANY_REQUESTS)
        else:
            member.former_status, member.status = member.status, Status.ASKING
            member.name = _free_name(club, member, member.name)
            member.save()
    return member


def needs_approval(club: Club, user_ids: Collection[int | None]) -> bool:
    """A new name on the phone of someone who was removed needs it too."""
    return club.on_approval or any(each.was_refused for each in club.members.filter(user__in=user_ids))


def is_shut_to(club: Club, own: Member | None) -> bool:
    """A club that everyone has left keeps its history from all but its former members."""
    return not (club.members.stewards().exists() or (own and own.has_left) or _is_blank(club))


def reopen(club_id: int, admin: User) -> bool:
    """With the admin as its steward. False if it has one."""
    with changing_club(club_id) as club:
        if club.members.stewards().exists():
            return False
        _admit(
            club, club.members.filter(user=admin).first() or Member(club=club, user=admin, name=admin.name)
        )
    return True


def answer(asking: Member, admits: bool) -> None:
    with _changing(asking) as (club, member):
        if member.status != Status.ASKING:
            raise Refused(Code.REQUEST_GONE)
        if admits:
            _admit(club, member)
        else:
            member.status, member.former_status = Status.DECLINED, ""


def take_back(asking: Member) -> None:
    with changing_club(asking.club_id) as club:
        request = club.members.filter(pk=asking.pk, status=Status.ASKING)
        request.filter(former_status="").delete()
        request.update(status=F("former_status"), former_status="")


def leave(leaving: Member, status: Status = Status.LEFT) -> None:
    """Someone who was removed needs a steward's approval to come back."""
    atomically(partial(_leave, leaving, status))


def ensure_steward(club: Club) -> None:
    """The member of longest standing takes over from the last one."""
    if not club.members.stewards().exists():
        senior = club.members.active().order_by("joined_at", "pk").values("pk")[:1]
        Member.objects.filter(pk__in=senior).update(is_steward=True)


def set_steward(chosen: Member, on: bool) -> None:
    with _changing(chosen) as (club, member):
        if not on and not club.members.stewards().exclude(pk=member.pk).exists():
            raise Refused(Code.LAST_STEWARD)
        member.is_steward = on and member.is_in


def rename(renamed: Member, name: str) -> None:
    with _changing(renamed) as (club, member):
        if _free_name(club, member, name) != name:
            raise Refused(Code.NAME_TAKEN)
        member.name, member.named_by_steward = name, member.user is None or name != member.user.name
    tables.renew_name(renamed.club_id, renamed.user_id)


def follow_nickname(user: User) -> None:
    for own in Member.objects.filter(user=user, named_by_steward=False).exclude(name=user.name):
        with _changing(own) as (club, member):
            member.name = _free_name(club, member, user.name)
        tables.renew_name(own.club_id, user.pk)


def replace_link(club_id: int, leaked_key: str) -> Club:
    """Once for each key, so that a second tap does not undo a link that was just sent round."""
    with changing_club(club_id) as club:
        if club.key == leaked_key:
            club.former_keys, club.key = [*club.former_keys, club.key][-_FORMER_KEYS_KEPT:], unguessable_key()
            unused = [NameClaim.Status.OPEN, NameClaim.Status.CONFIRMED]
            NameClaim.objects.filter(member__club=club, status__in=unused).delete()
    return club


@contextmanager
def _changing(known: Member) -> Iterator[tuple[Club, Member]]:
    with changing_club(known.club_id) as club:
        member = club.members.filter(pk=known.pk).first()
        if member is None:
            raise Refused(Code.REQUEST_GONE)
        yield club, member
        member.save()


def _leave(leaving: Member, status: Status) -> None:
    access.lock_rooms(access.rooms_with([leaving.user_id], leaving.club_id) if leaving.user_id else [])
    with _changing(leaving) as (club, member):
        User.objects.locked(member.user_id)
        # Leaving after all must not undo a removal that came first.
        if member.is_in or status == Status.REMOVED:
            member.status, member.former_status, member.is_steward = status, "", False
            member.save()
        member.claims.filter(status__in=[NameClaim.Status.OPEN, NameClaim.Status.CONFIRMED]).delete()
        ensure_steward(club)
    if member.user_id:
        access.end(member.user_id, club.pk)


def _is_blank(club: Club) -> bool:
    """Never played in, and with no former member who could come back."""
    once_in = [Status.IN, Status.LEFT, Status.REMOVED]
    former = club.members.filter(Q(status__in=once_in) | Q(former_status__in=once_in))
    return not (former.exists() or club.rooms.exists() or club.competitions.exists())


def _reopen(club: Club, member: Member) -> None:
    if is_shut_to(club, member):
        raise Refused(Code.CLUB_EMPTY)
    if not member.has_left:
        club.notice = ""
    _admit(club, member)


def _admit(club: Club, member: Member) -> None:
    if club.members.current().count() >= limits.MEMBERS_A_CLUB:
        raise Refused(Code.CLUB_FULL, most=limits.MEMBERS_A_CLUB)
    member.status, member.former_status, member.joined_at = Status.IN, "", timezone.now()
    member.name, member.is_steward = (
        _free_name(club, member, member.name),
        not club.members.stewards().exists(),
    )
    member.save()


def _free_name(club: Club, member: Member, name: str) -> str:
    taken = club.members.current().exclude(pk=member.pk).values_list("name", flat=True)
    return names.distinct(name, [*taken, *bot_names()])
