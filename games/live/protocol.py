"""What a page sends, over its socket or by POST, and the reply that it gets. Nothing in it is trusted."""

import json
import time
from dataclasses import MISSING, Field, fields
from typing import Any, NamedTuple

from prometheus_client import Histogram

from dtz_site.common import limits
from games import engine
from games.refusals import Code, Refused, words_for
from games.table import Table, actions
from games.words import play_name

from .screen.turn_help import hint_of, readings_of

REQUESTS: dict[str, type[Any]] = {
    "play": actions.Play,
    "pass": actions.Pass,
    "continue": actions.Continue,
    "autoplay": actions.SetAutoplay,
    "resume": actions.Resume,
    "coach": actions.SetCoach,
    "undo": actions.Undo,
    "advised": actions.TakeAdvice,
    "hint": actions.Hint,
    "preview": actions.Preview,
    "swipe": actions.Swipe,
    "propose": actions.Propose,
    "vote": actions.Answer,
    "claim": actions.Claim,
    "lend": actions.Lend,
    "take-back": actions.TakeBack,
    "look": actions.AskToLook,
    "end-looking": actions.EndLooking,
    "call": actions.CallMembers,
    "say": actions.Say,
    "throw": actions.Throw,
    "arrange": actions.Arrange,
    "report": actions.Report,
    "sit": actions.Sit,
    "leave": actions.Leave,
    "ready": actions.SetReady,
    "move": actions.MoveTo,
    "ask-for-next": actions.AskForNext,
    "give-way": actions.GiveWay,
    "add-bot": actions.AddBot,
    "fill-with-bots": actions.FillWithBots,
    "draw-partners": actions.DrawPartners,
    "bot-level": actions.SetBotLevel,
    "remove": actions.Remove,
    "remove-spectator": actions.RemoveSpectator,
    "lock": actions.Lock,
    "start": actions.Start,
}
_FIELDS = {action: fields(request) for action, request in REQUESTS.items()}
# A tap quotes the last frame that its page heard, and frames come every few seconds. A page gives up on a
# silent connection only after this long, so no tap can land once its owner has been told "offline".
_OLDEST_TAP_SECONDS = 8
_WARNINGS = (Code.BREAKS_SHAPE, Code.BLUNDER)

_COMMAND_SECONDS = Histogram(
    "dtz_command_seconds",
    "Time to judge and store a command",
    ["outcome"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5),
)

Reply = dict[str, Any]


class Message(NamedTuple):
    id: int
    action: str
    request: actions.Command | actions.Question | Refused
    """A refusal, if it can't be understood or has come too late."""
    received_at: float
    until: float = 0
    """When a command must have been stored. Both times are on the monotonic clock."""


def read(text: str | None, received_at: float) -> Message:
    """Takes one JSON object that names an action."""
    message_id, action = 0, ""
    try:
        sent = _object(text)
        message_id, action = _number(sent.get("id", 0)), _text(sent.get("action"))
        if action not in REQUESTS:
            raise Refused(Code.MALFORMED)
        request = REQUESTS[action](*(_value(sent, field) for field in _FIELDS[action]))
        heard = _number(sent.get("heard", 0))
        seconds_left = _OLDEST_TAP_SECONDS - (time.time() - heard / 1000 if heard else 0)
        if seconds_left < 0 and isinstance(request, actions.Command):
            raise Refused(Code.STALE)
    except Refused as refused:
        return Message(message_id, action, refused, received_at)
    until = min(received_at + limits.SECONDS_TO_STORE, time.monotonic() + seconds_left)
    return Message(message_id, action, request, received_at, until)


def reply_to(message: Message, refusal: Refused | None) -> Reply:
    """After a `confirm`, the page may send the same move without `careful` and `coached`."""
    reply: Reply
    if refusal is None:
        label, reply = "done", {"done": True}
    else:
        kind = "confirm" if refusal.code in _WARNINGS else "error"
        label = "stale" if refusal.code == Code.STALE else kind
        reply = {"code": refusal.code, kind: words_for(refusal)}
    _COMMAND_SECONDS.labels(label).observe(time.monotonic() - message.received_at)
    return {"id": message.id, **reply}


def respond(message: Message, table: Table, user_id: int) -> Reply:
    """Only a command needs the database. It raises Busy while its room is locked."""
    if isinstance(message.request, Refused):
        return reply_to(message, message.request)
    if not isinstance(message.request, actions.Command):
        return {"id": message.id, **_answer(message.request, table, user_id)}
    try:
        actions.perform(table.room.pk, user_id, message.request, message.until, wait=False)
    except Refused as refusal:
        return reply_to(message, refusal)
    return reply_to(message, None)


def _answer(question: actions.Question, table: Table, user_id: int) -> Reply:
    try:
        answer = question.answer(table, user_id)
    except Refused as refusal:
        return {} if refusal.code == Code.STALE else {"legal": False, "label": words_for(refusal)}
    match answer:
        case actions.Hints():
            return {"version": answer.turn, **hint_of(answer, table)}
        case actions.Reading(play, kickers):
            return {"legal": True, "label": play_name(play), "kickers": engine.format_cards(kickers)}
        case actions.Meant(cards, view):
            return {"cards": engine.format_cards(cards), "readings": readings_of(view, [cards])}


def _object(text: str | None) -> dict[str, Any]:
    try:
        sent = json.loads(text) if text and len(text) <= limits.FRAME_CHARACTERS else None
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise Refused(Code.MALFORMED)
    return sent


def _value(sent: dict[str, Any], field: Field[Any]) -> Any:
    if field.name not in sent and field.default is not MISSING:
        return field.default
    return _READERS[field.type](sent.get(field.name, ""))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise Refused(Code.MALFORMED)
    return value


def _number(value: object) -> int:
    # Buttons keep their values in data attributes, as text.
    if isinstance(value, str) and value.isascii() and value.isdigit():
        value = int(value)
    if type(value) is not int or not 0 <= value < 2**53:
        raise Refused(Code.MALFORMED)
    return value


def _flag(value: object) -> bool:
    return value in (True, "true")


def _cards(value: object) -> engine.Cards:
    try:
        return engine.parse_cards(_text(value))
    except ValueError:
        raise Refused(Code.MALFORMED) from None


def _groups(value: object) -> tuple[engine.Cards, ...]:
    return tuple(map(_cards, _text(value).split(",")))


_READERS: dict[Any, Any] = {
    str: _text,
    int: _number,
    int | None: _number,
    bool: _flag,
    engine.Cards: _cards,
    tuple[engine.Cards, ...]: _groups,
}
