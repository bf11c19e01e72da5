"""Saying or throwing something, reporting a line, and how long chat is kept."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from dtz_site.common import limits, names
from dtz_site.common.db import delete_unhurried
from games.models import Message, Room, Speech
from games.models.room import PHRASES, THINGS
from games.refusals import Code, Refused, Stale, refuse_if
from games.table import Table, onlookers
from games.table.store import reading

from .door import Command

KEPT = timedelta(days=7)
SPEECH_KEPT = timedelta(days=1)
KEPT_IF_REPORTED = timedelta(days=90)


@dataclass(frozen=True)
class Say(Command):
    text: str = ""
    phrase: str = ""
    """One of the set phrases, which each reader sees in their own language."""

    def apply(self, table: Table, user_id: int) -> None:
        text = names.visible(self.text)
        _check_may_chat(table, user_id, limits.CHAT)
        if len(text) > Message.MAX_LENGTH:
            raise Refused(Code.MESSAGE_TOO_LONG, most=Message.MAX_LENGTH)
        if not text and self.phrase not in PHRASES:
            raise Stale
        _post(table, user_id, **({"text": text} if text else {"phrase": self.phrase}))


@dataclass(frozen=True)
class Speak(Command):
    """A voice message, which `games.media` has encoded."""

    mp3: bytes
    seconds: int

    def apply(self, table: Table, user_id: int) -> None:
        _check_may_chat(table, user_id, limits.CHAT)
        Speech.objects.create(message=_post(table, user_id, seconds=self.seconds), mp3=self.mp3)


@dataclass(frozen=True)
class Throw(Command):
    thing: str
    seat: int

    def apply(self, table: Table, user_id: int) -> None:
        _check_may_chat(table, user_id, limits.THROWS)
        target = table.seat_at(self.seat)
        if self.thing not in THINGS or target is None or target.user_id == user_id:
            raise Stale
        _post(table, user_id, thing=self.thing, target=self.seat, text=str(target))


def obstacle_to_chatting(table: Table, user_id: int) -> Refused | None:
    if table.member(user_id) is None or not table.room.chat:
        return Refused(Code.CHAT_OFF)
    return Refused(Code.MUTED) if User.objects.filter(pk=user_id, is_muted=True).exists() else None


def _check_may_chat(table: Table, user_id: int, limit: limits.Limit) -> None:
    if not limit.allows(user_id):
        raise Refused(Code.CHAT_TOO_FAST)
    refuse_if(obstacle_to_chatting(table, user_id))


def _post(table: Table, user_id: int, **said: object) -> Message:
    member, is_withheld = table.member(user_id), onlookers.is_kept_quiet(table, user_id)
    assert member is not None
    sender = {"room_id": table.room.pk, "user_id": user_id, "name": member.name}
    message = Message.objects.create(**sender, withheld=is_withheld, **said)
    table.chat = reading.read_chat(table.room.pk)
    return message


@dataclass(frozen=True)
class Report(Command):
    message: int

    def apply(self, table: Table, user_id: int) -> None:
        if not any(line.id == self.message for line in table.chat_for(user_id)):
            raise Stale
        Message.objects.filter(pk=self.message).update(reported=True)


def delete_old_chat() -> None:
    """Of closed rooms, where no player can read it any more. Sound goes sooner, from any room."""
    now = timezone.now()
    delete_unhurried(
        Speech.objects.filter(message__reported=False, message__at__lt=now - SPEECH_KEPT), at_a_time=50
    )
    old = Q(reported=False, at__lt=now - KEPT) | Q(at__lt=now - KEPT_IF_REPORTED)
    delete_unhurried(Message.objects.filter(old, room__status=Room.Status.CLOSED), at_a_time=500)
