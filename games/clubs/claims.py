"""Getting one's name back in a browser that has lost its cookie, on a steward's word."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from games import limits
from games.models import Club, Member, NameClaim
from games.table import Code, Refused

from .locking import changing_club

Status = NameClaim.Status

WAITS_FOR = timedelta(days=1)
"""For a steward's answer, and then as long again for the browser to come back."""
TOLD_FOR = timedelta(days=90)


def is_claimable(member: Member) -> bool:
    """Asked at every step, since its owner may sign up between two of them."""
    user = member.user
    return bool(member.is_in and user and user.is_guest and user.is_active and not user.has_usable_password())


def current(club: Club) -> QuerySet[NameClaim]:
    fresh = NameClaim.objects.filter(member__club=club, changed_at__gt=timezone.now() - WAITS_FOR)
    return fresh.select_related("member__user").order_by("pk")


def unanswered(club: Club) -> QuerySet[NameClaim]:
    return current(club).filter(status=Status.OPEN, member__user__is_guest=True)


def ask(club_id: int, member_id: int) -> NameClaim:
    with changing_club(club_id) as club:
        member = check_claimable(club.members.filter(pk=member_id).first())
        taken = set(unanswered(club).values_list("code", flat=True))
        if len(taken) >= limits.REQUESTS_A_CLUB:
            raise Refused(Code.TOO_MANY_REQUESTS)
        code = secrets.choice([code for code in map(str, range(1000, 10000)) if code not in taken])
        return member.claims.create(code=code, changed_at=timezone.now())


def withdraw(club_id: int, claim_id: int) -> None:
    with changing_club(club_id) as club:
        current(club).filter(pk=claim_id).exclude(status=Status.USED).delete()


def answer(steward: Member, claim_id: int, confirms: bool) -> NameClaim:
    """Confirming one browser refuses any other that asks for the same name."""
    with changing_club(steward.club_id) as club:
        claim = unanswered(club).filter(pk=claim_id).first()
        if claim is None:
            raise Refused(Code.REQUEST_GONE)
        if confirms:
            check_claimable(claim.member).claims.filter(status=Status.OPEN).update(status=Status.REFUSED)
        claim.steward_name = steward.name
        _move_on(claim, Status.CONFIRMED if confirms else Status.REFUSED)
    return claim


def use(club_id: int, claim_id: int) -> User:
    """The guest that the browser may now become, once."""
    with changing_club(club_id) as club:
        claim = current(club).filter(pk=claim_id, status=Status.CONFIRMED).first()
        if claim is None:
            raise Refused(Code.REQUEST_GONE)
        user = check_claimable(claim.member).user
        assert user is not None
        _move_on(claim, Status.USED)
    return user


def granted(user_id: int, after_claim: int) -> QuerySet[NameClaim]:
    """What the user's other browsers have to be told of."""
    own = NameClaim.objects.filter(member__user=user_id, pk__gt=after_claim)
    return (
        own.filter(status__in=[Status.CONFIRMED, Status.USED]).select_related("member__club").order_by("pk")
    )


def revoke(user_id: int) -> None:
    NameClaim.objects.filter(member__user=user_id).update(status=Status.REFUSED)


def delete_old() -> None:
    NameClaim.objects.filter(changed_at__lt=timezone.now() - TOLD_FOR).delete()


def check_claimable(member: Member | None) -> Member:
    if member is None or not member.is_in or not (member.user and member.user.is_active):
        raise Refused(Code.REQUEST_GONE)
    if not is_claimable(member):
        raise Refused(Code.HAS_PASSWORD)
    return member


def _move_on(claim: NameClaim, status: Status) -> None:
    claim.status, claim.changed_at = status, timezone.now()
    claim.save()
