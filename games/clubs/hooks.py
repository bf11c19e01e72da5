"""What clubs need to hear of: settled matches, and accounts that change, merge, export or go."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver

from accounts import hooks
from accounts.models import User
from games import engine
from games.models import Match, Member
from games.table.signals import match_settled

from . import counting, membership
from .locking import changing_club


@receiver(match_settled)
def count_match(match: Match, deals: Sequence[engine.Match], **_: Any) -> None:
    if match.room.rule_set_id and match.room.club_id:
        with changing_club(match.room.club_id) as club:
            counting.count(club, match, deals)


@receiver(hooks.profile_changed)
def follow_nickname(user: User, **_: Any) -> None:
    membership.follow_nickname(user)


@receiver(hooks.guest_merging)
def merge_guest(guest: User, user: User, **_: Any) -> bool:
    for club_id in _clubs_of(guest):
        with changing_club(club_id) as club:
            theirs, own = club.members.get(user=guest), club.members.filter(user=user).first()
            if own is None:
                club.members.filter(pk=theirs.pk).update(user=user)
            elif not own.results.filter(match__in=theirs.results.values("match")).exists():
                if theirs.is_in:
                    own.status, own.is_steward = theirs.status, own.is_steward or theirs.is_steward
                    own.save()
                counting.fold(theirs, into=own)
    return Member.objects.filter(user=guest).exists()


@receiver(pre_delete, sender=User)
def leave_clubs(instance: User, **_: Any) -> None:
    """The name stays in the standings, as it does in the matches."""
    for club_id in _clubs_of(instance):
        with changing_club(club_id) as club:
            own = club.members.filter(user=instance)
            own.filter(results=None).delete()
            own.update(status=Member.Status.LEFT, is_steward=False)
            membership.ensure_steward(club)


@receiver(post_save, sender=User)
def replace_a_banned_steward(instance: User, **_: Any) -> None:
    if not instance.is_active:
        transaction.on_commit(partial(_ensure_stewards, instance))


@receiver(hooks.account_exporting)
def export(user: User, **_: Any) -> dict[str, Any]:
    own = Member.objects.filter(user=user)
    return {"clubs": list(own.values("club__name", "name", "status", "is_steward", "joined_at"))}


@receiver(hooks.guests_kept_for_good)
def guests_kept_for_good(guests: QuerySet[User], **_: Any) -> Any:
    return Member.objects.filter(user__in=guests, status=Member.Status.IN).values("user")


def _ensure_stewards(user: User) -> None:
    for club_id in _clubs_of(user):
        with changing_club(club_id) as club:
            membership.ensure_steward(club)


def _clubs_of(user: User) -> list[int]:
    return list(Member.objects.filter(user=user).order_by("club").values_list("club", flat=True))
