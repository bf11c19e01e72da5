from django.utils.translation import gettext as _

from accounts import names
from accounts.models import User
from games.models import Message
from games.models.chat import PHRASES
from games.table import Refused, Table, reading
from games.table.refusal import Stale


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
