from dataclasses import dataclass

from accounts import names
from accounts.models import User
from games import limits
from games.models import Message
from games.models.chat import PHRASES
from games.table import Code, Refused, Table
from games.table.refusal import Stale
from games.table.store import reading

from .door import Command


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
        Message.objects.create(room_id=table.room.pk, user_id=user_id, name=member.name, **said)
        table.chat = reading.read_chat(table.room.pk)


@dataclass(frozen=True)
class Report(Command):
    message: int

    def apply(self, table: Table, user_id: int) -> None:
        if not any(line.id == self.message for line in table.chat):
            raise Stale
        Message.objects.filter(pk=self.message).update(reported=True)
