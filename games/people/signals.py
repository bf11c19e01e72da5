"""What follows when a person, one of their phones, or one of their tokens changes."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from accounts.models import SiteSettings, Token, User
from accounts.signals import access_changed, phone_put_down, profile_changed
from dtz_site.common.db import atomically
from games import access
from games.clubs import membership, presence
from games.clubs.belongings import each_club
from games.table.store import notify

from . import places


@receiver(profile_changed)
def rename(user: User, **_: Any) -> None:
    places.rename(user)
    membership.follow_nickname(user)


@receiver(access_changed)
def judge_sockets_anew(user_id: int, **_: Any) -> None:
    access.judge_anew(user_id)


@receiver(phone_put_down)
def step_away(user_id: int, **_: Any) -> None:
    for user in User.objects.filter(pk=user_id):
        places.step_away(user)
    presence.note_gone(user_id)


@receiver(post_save, sender=User)
def follow_a_ban_or_a_new_password(
    instance: User, created: bool, update_fields: frozenset[str] | None, **_: Any
) -> None:
    if created or update_fields == frozenset({"last_login"}):
        return
    access.judge_anew(instance.pk)
    if update_fields is None or "is_active" in update_fields:
        # Afterwards, since rooms are locked before any other row.
        transaction.on_commit(partial(atomically, partial(_follow_standing, instance)))


@receiver(post_delete, sender=Token)
def end_waits_on_revocation(instance: Token, **_: Any) -> None:
    transaction.on_commit(partial(notify.users_concerned, [instance.user_id]))


@receiver(post_save, sender=SiteSettings)
def end_waits_when_switched_off(instance: SiteSettings, **_: Any) -> None:
    if not instance.api_open:
        transaction.on_commit(partial(notify.users_concerned, None))


def _follow_standing(user: User) -> None:
    if not user.is_active:
        access.lock_rooms(access.rooms_with([user.pk]))
        access.end(user.pk)
    for club in each_club([user.pk]):
        membership.ensure_steward(club)
