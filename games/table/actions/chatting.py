"""Saying something, reporting a line, and how long chat is kept."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from dtz_site.common import limits, names
from dtz_site.common.db import delete_unhurried
from games.models import Message, Room
from games.models.room import PHRASES
from games.refusals import Code, Refused, Stale
from games.table import Table, onlookers
from games.table.store import reading

from .door import Command

KEPT = timedelta(days=7)
KEPT_IF_REPORTED = timedelta(days=90)


@dataclass(frozen=True)
class Say(Command):
    text: str = ""
    phrase: str = ""
    """One of the set phrases, which each reader sees in their own language."""

    def apply(self, table: Table, user_id: int) -> None:
        member, text = table.member(user_id), names.visible(self.text)
        if not limits.CHAT.allows(user_id):
            raise Refused(Code.CHAT_TOO_FAST)
        if member is None or not table.room.chat:
            raise Refused(Code.CHAT_OFF)
        if User.objects.filter(pk=user_id, is_muted=True).exists():
            raise Refused(Code.MUTED)
        if len(text) > Message.MAX_LENGTH:
            raise Refused(Code.MESSAGE_TOO_LONG, most=Message.MAX_LENGTH)
        if not text and self.phrase not in PHRASES:
            raise Stale
        said = {"text": text} if text else {"phrase": self.phrase}
        Message.objects.create(
            room_id=table.room.pk,
            user_id=user_id,
            name=member.name,
            withheld=onlookers.is_kept_quiet(table, user_id),
            **said,
        )
        table.chat = reading.read_chat(table.room.pk)


@dataclass(frozen=True)
class Report(Command):
    message: int

    def apply(self, table: Table, user_id: int) -> None:
        if not any(line.id == self.message for line in table.chat_for(user_id)):
            raise Stale
        Message.objects.filter(pk=self.message).update(reported=True)


def delete_old_chat() -> None:
    """Of closed rooms, where no player can read it any more."""
    now = timezone.now()
    old = Q(reported=False, at__lt=now - KEPT) | Q(at__lt=now - KEPT_IF_REPORTED)
    delete_unhurried(Message.objects.filter(old, room__status=Room.Status.CLOSED), at_a_time=500)
