"""What a page sends, over its socket or by POST, and the reply that it gets. Nothing in it is trusted."""

import json
import time
from dataclasses import MISSING, Field, fields
from typing import Any, NamedTuple

from prometheus_client import Histogram

from games import actions, engine, limits
from games.table import Code, Refusal, Refused, Table

from .advice_wording import words_of_advice
from .refusal_wording import words_for
from .wording import play_name

REQUESTS: dict[str, type[Any]] = {
    "play": actions.Play,
    "pass": actions.Pass,
    "continue": actions.Continue,
    "autoplay": actions.SetAutoplay,
    "resume": actions.Resume,
    "coach": actions.SetCoach,
    "undo": actions.Undo,
    "hint": actions.Hint,
    "preview": actions.Preview,
    "swipe": actions.Swipe,
    "propose": actions.Propose,
    "vote": actions.Answer,
    "claim": actions.Claim,
    "say": actions.Say,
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
_MOST_WAIT_SECONDS = 4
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
    request: actions.Command | actions.Question | Refusal
    """A refusal, if it can't be understood or has come too late."""
    received_at: float
    until: float = 0
    """When a command must have been stored. Both times are on the monotonic clock."""


def read(text: str | None) -> Message:
    """Takes one JSON object that names an action."""
    message_id, action, now = 0, "", time.monotonic()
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
        return Message(message_id, action, refused.refusal, now)
    return Message(message_id, action, request, now, now + min(_MOST_WAIT_SECONDS, seconds_left))


def reply_to(message: Message, outcome: actions.Outcome) -> Reply:
    """After a `confirm`, the page may send the same move without `careful` and `coached`."""
    reply: Reply
    if isinstance(outcome, actions.Done):
        label, reply = "done", {"done": True}
    else:
        kind = "confirm" if outcome.code in _WARNINGS else "error"
        label = "stale" if outcome.code == Code.STALE else kind
        reply = {"code": outcome.code, kind: words_for(outcome)}
    _COMMAND_SECONDS.labels(label).observe(time.monotonic() - message.received_at)
    return {"id": message.id, **reply}


def answer(message: Message, table: Table, user_id: int) -> Reply:
    """For a message that holds no command."""
    assert not isinstance(message.request, actions.Command)
    if isinstance(message.request, Refusal):
        return reply_to(message, message.request)
    reply: Reply = {"id": message.id}
    match message.request.answer(table, user_id):
        case actions.Hints(turn, view, advice):
            reasons = {engine.format_cards(each.cards): words_of_advice(each, view) for each in advice}
            passes = bool(advice) and not advice[0].cards
            reply.update(version=turn, hints=list(filter(None, reasons)), reasons=reasons, passes=passes)
        case actions.Reading(play, kickers):
            reply.update(legal=True, label=play_name(play), kickers=engine.format_cards(kickers))
        case actions.Meant(cards):
            reply.update(cards=engine.format_cards(cards))
        case Refusal(code) as refusal if code != Code.STALE:
            reply.update(legal=False, label=words_for(refusal))
    return reply


def respond(message: Message, table: Table, user_id: int) -> Reply:
    """For a thread that may wait for the room's lock."""
    if isinstance(message.request, actions.Command):
        return reply_to(message, actions.perform(table.room.pk, user_id, message.request, message.until))
    return answer(message, table, user_id)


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


_READERS: dict[Any, Any] = {str: _text, int: _number, int | None: _number, bool: _flag, engine.Cards: _cards}
