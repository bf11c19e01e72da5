"""What becomes of a person's memberships when two turn out to be one, or one is deleted."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from accounts.belongings import Merge
from accounts.models import User
from games.models import Appointment, Club, Member, NameClaim, Promise

from . import claims, counting, membership
from .models import changing_club


def each_club(user_ids: list[int]) -> Iterator[Club]:
    """Under its lock."""
    own = Member.objects.filter(user__in=user_ids).order_by("club")
    for club_id in list(own.values_list("club", flat=True).distinct()):
        with changing_club(club_id) as club:
            yield club


def obstacle(merge: Merge) -> str:
    ids = [merge.guest.pk, merge.into.pk]
    for own in Member.objects.filter(user=merge.into).select_related("club"):
        theirs = own.club.members.filter(user=merge.guest).first()
        if theirs is None:
            continue
        if own.was_refused or theirs.was_refused:
            return _("A steward of %s has turned one of them away.") % own.club.name
        if own.results.filter(match__club_results__member=theirs).exists():
            return _("They have sat at one table.")
        if _counts(own) and _counts(theirs) and not claims.vouches(own.club, merge.session_key, ids):
            words = _(
                "Both are members of %s. If they are one person, find the name there and ask a steward."
            )
            return words % own.club.name
    return ""


def move(merge: Merge) -> None:
    NameClaim.objects.filter(steward=merge.guest).update(steward=merge.into)
    for club in each_club([merge.guest.pk]):
        theirs, own = club.members.get(user=merge.guest), club.members.filter(user=merge.into).first()
        if own is None:
            club.members.filter(pk=theirs.pk).update(user=merge.into)
            continue
        if theirs.is_in and not own.is_in:
            own.name, own.named_by_steward, own.joined_at = (
                theirs.name,
                theirs.named_by_steward,
                theirs.joined_at,
            )
        if theirs.is_in or (theirs.has_left and not own.is_in):
            own.status, own.former_status = theirs.status, theirs.former_status
        own.is_steward |= theirs.is_steward
        own.save()
        counting.fold(theirs, into=own)


def move_promises(merge: Merge) -> None:
    Appointment.objects.filter(proposer=merge.guest).update(proposer=merge.into)
    for each in Promise.objects.filter(user=merge.guest):
        time = {"appointment_id": each.appointment_id, "starts_at": each.starts_at}
        Promise.objects.get_or_create({"rings_at": each.rings_at}, user=merge.into, **time)


def erase(user: User) -> None:
    """The name stays in the standings, as it does in the matches."""
    for club in each_club([user.pk]):
        own = club.members.filter(user=user)
        NameClaim.objects.filter(member__in=own).delete()
        own.filter(results=None).delete()
        own.update(status=Member.Status.LEFT, former_status="", is_steward=False)
        membership.ensure_steward(club)


def _counts(member: Member) -> bool:
    """A request to join is no member, and nor is someone who left without playing."""
    return member.is_in or member.results.exists()
