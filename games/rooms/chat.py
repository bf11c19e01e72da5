from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import User
from accounts.transactions import delete_unhurried
from games.models import Message, Room
from games.models.chat import PHRASES
from games.table import Refused, Table
from games.table.refusal import Stale
from games.table.store import reading

KEPT = timedelta(days=7)
KEPT_IF_REPORTED = timedelta(days=90)


def say(table: Table, user_id: int, text: str, phrase: str) -> None:
    member, text = table.member(user_id), names.visible(text)
    if member is None or not table.room.chat:
        raise Refused(_("Chat is switched off in this room."))
    if User.objects.filter(pk=user_id, is_muted=True).exists():
        raise Refused(_("An admin has muted you."))
    if len(text) > Message.MAX_LENGTH:
        raise Refused(_("A message can have up to %d characters.") % Message.MAX_LENGTH)
    if not text and phrase not in PHRASES:
        raise Stale
    Message.objects.create(
        room_id=table.room.pk, user_id=user_id, name=member.name, text=text, phrase="" if text else phrase
    )
    table.chat = reading.read_chat(table.room.pk)


def report(table: Table, message_id: int) -> None:
    if not any(line.id == message_id for line in table.chat):
        raise Stale
    Message.objects.filter(pk=message_id).update(reported=True)


def delete_old() -> None:
    """Of closed rooms, where no player can read it any more."""
    now = timezone.now()
    old = Q(reported=False, at__lt=now - KEPT) | Q(at__lt=now - KEPT_IF_REPORTED)
    delete_unhurried(Message.objects.filter(old, room__status=Room.Status.CLOSED), at_a_time=500)
