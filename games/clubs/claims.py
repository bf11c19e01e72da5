"""Getting one's name on a phone that does not know it: on a steward's word, and if possible one's own."""

import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts import phones
from accounts.models import Login, User
from dtz_site.common import limits
from games.models import Club, Member, NameClaim
from games.refusals import Code, Refused
from games.table.signals import phones_heard

from .models import changing_club

Status = NameClaim.Status
WAITS_FOR = timedelta(days=1)
"""For a steward's answer, and then as long again for the phone to come back."""
TOLD_FOR = timedelta(days=90)
IN_USE_FOR = timedelta(minutes=5)
ON_TRIAL_FOR = timedelta(days=2)


def is_claimable(member: Member) -> bool:
    """Asked at every step, since its owner may sign up between two of them."""
    user = member.user
    return bool(member.is_in and user and user.is_guest and user.is_active and not user.has_usable_password())


def check_claimable(member: Member | None) -> Member:
    if member is None or not member.is_in or not (member.user and member.user.is_active):
        raise Refused(Code.REQUEST_GONE)
    if not is_claimable(member):
        raise Refused(Code.HAS_PASSWORD)
    return member


def current(club: Club) -> QuerySet[NameClaim]:
    return (
        NameClaim.objects.filter(_is_awaited(), member__club=club)
        .select_related("member__user")
        .order_by("pk")
    )


def unanswered(club: Club) -> QuerySet[NameClaim]:
    return current(club).filter(status=Status.OPEN, member__user__is_guest=True)


def member_asking(claim: NameClaim) -> Member | None:
    """Whom the phone is now. A steward's yes also lets the two merge."""
    user = Login.objects.filter(session_key=claim.session_key).values("user")
    return claim.member.club.members.filter(user__in=user).first()


def ask(club_id: int, member_id: int, session_key: str) -> NameClaim:
    with changing_club(club_id) as club:
        member = check_claimable(club.members.filter(pk=member_id).first())
        taken = set(unanswered(club).values_list("code", flat=True))
        if len(taken) >= limits.REQUESTS_A_CLUB:
            raise Refused(Code.TOO_MANY_REQUESTS)
        code = secrets.choice([code for code in map(str, range(1000, 10000)) if code not in taken])
        return member.claims.create(code=code, session_key=session_key, changed_at=timezone.now())


def withdraw(club_id: int, session_key: str) -> None:
    with changing_club(club_id) as club:
        made = NameClaim.objects.filter(member__club=club, session_key=session_key)
        made.exclude(status=Status.USED).delete()


def answer(steward: Member, claim_id: int, confirms: bool) -> NameClaim:
    """Confirming one phone refuses any other that asks for the same name."""
    with changing_club(steward.club_id) as club:
        claim = unanswered(club).filter(pk=claim_id).first()
        if claim is None:
            raise Refused(Code.REQUEST_GONE)
        if confirms:
            check_claimable(claim.member).claims.filter(status=Status.OPEN).update(status=Status.REFUSED)
        claim.steward_id, claim.is_agreed = steward.user_id, confirms and claim.member == steward
        _move_on(claim, Status.CONFIRMED if confirms else Status.REFUSED)
    return claim


def awaits_her_word(claim: NameClaim) -> bool:
    """A phone of hers that has shown the question must answer. One that is silent is waited for a while."""
    user = claim.member.user
    if claim.status != Status.CONFIRMED or claim.is_agreed or user is None:
        return False
    return claim.was_shown or phones.is_in_use(user, within=IN_USE_FOR)


def use(club_id: int, claim_id: int) -> User:
    """The guest that the phone may now become, once."""
    with changing_club(club_id) as club:
        stewards = club.members.stewards().values("user")
        claim = current(club).filter(pk=claim_id, status=Status.CONFIRMED, steward__in=stewards).first()
        if claim is None or awaits_her_word(claim):
            raise Refused(Code.REQUEST_GONE)
        user = check_claimable(claim.member).user
        assert user is not None
        _move_on(claim, Status.USED)
    return user


def note_phone(claim: NameClaim, login: Login) -> None:
    """The one that has just come in by this claim."""
    NameClaim.objects.filter(pk=claim.pk).update(session_key=login.session_key)
    claim.refresh_from_db()
    others = [each for each in phones.logins_of(login.user) if each != login and not each.is_borrowed]
    if not claim.is_agreed and any(each.has_arrived for each in others):
        Login.objects.filter(pk=login.pk).update(on_trial_until=claim.changed_at + ON_TRIAL_FOR)


def show_to(login: Login) -> list[NameClaim]:
    """What this phone has to ask its user about, if it was her own before. That it has asked is noted."""
    if login.is_borrowed or not login.user.is_guest:
        return []
    own = _unagreed().filter(member__user=login.user, changed_at__gt=login.since)
    shown = list(own.select_related("member__club", "steward").order_by("pk"))
    if new := [claim.pk for claim in shown if not claim.was_shown]:
        NameClaim.objects.filter(pk__in=new).update(was_shown=True)
    return shown


@receiver(phones_heard)
def show_to_sessions(session_keys: Collection[str], **_: Any) -> list[str | None]:
    """The same for many tables, in one query while there is nothing to ask. Those that have something."""
    concerned = Login.objects.filter(
        session_key__in=session_keys, user__in=_unagreed().values("member__user")
    )
    return [
        login.session_key for login in concerned.select_related("user") if login.is_open and show_to(login)
    ]


def give_her_word(user: User, claim: NameClaim, agrees: bool) -> None:
    """No also ends the phones that have come since, if that one is in already."""
    with changing_club(claim.member.club_id):
        for stored in NameClaim.objects.filter(pk=claim.pk):
            newer = user.logins.filter(since__gte=stored.changed_at)
            if stored.status == Status.USED and not agrees:
                phones.end(user, list(newer))
            elif stored.status == Status.USED:
                newer.filter(on_trial_until=stored.changed_at + ON_TRIAL_FOR).update(on_trial_until=None)
            stored.is_agreed, stored.status = agrees, stored.status if agrees else Status.REFUSED
            stored.save()


def vouches(club: Club, session_key: str, user_ids: Collection[int]) -> bool:
    """Whether a steward of the club has said that this phone is one of the two. Not just one of them."""
    used = NameClaim.objects.filter(
        session_key=session_key or "-",
        status=Status.USED,
        member__user__in=user_ids,
        steward__in=club.members.stewards().values("user"),
    )
    return any(claim.is_agreed or claim.steward_id not in user_ids for claim in used)


def delete_old() -> None:
    NameClaim.objects.filter(changed_at__lt=timezone.now() - TOLD_FOR).delete()


def _is_awaited() -> Q:
    """Not once its phone has changed hands: the session went then."""
    has_session = Exists(Session.objects.filter(pk=OuterRef("session_key")))
    return Q(has_session, changed_at__gt=timezone.now() - WAITS_FOR)


def _unagreed() -> QuerySet[NameClaim]:
    granted = Q(status=Status.USED) | Q(_is_awaited(), status=Status.CONFIRMED)
    return NameClaim.objects.filter(granted, is_agreed=False)


def _move_on(claim: NameClaim, status: Status) -> None:
    claim.status, claim.changed_at = status, timezone.now()
    claim.save()
