"""What a page may ask to change, over its socket or by POST."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.db import Error as DatabaseFault
from django.utils.translation import gettext as _
from prometheus_client import Histogram

from accounts.models import User
from games import bots
from games.engine import IllegalMove, read_play
from games.models import Vote
from games.rooms import chat, hosting, joining
from games.table import Refused, Table, changing, moves, seats, votes
from games.table.refusal import Stale
from games.web import limits, wording
from games.web.screen.viewing import view_for

from .questions import QUESTIONS
from .requests import Malformed, Request

logger = logging.getLogger(__name__)

Outcome = tuple[str, str | bool]

_COMMAND_SECONDS = Histogram(
    "dtz_command_seconds",
    "Time to judge and store a command",
    ["outcome"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5),
)
# A tap quotes the last frame that its page heard, and frames come every few seconds. A page gives up on a
# silent connection only after this long, so no tap can land once its owner has been told "offline".
_OLDEST_TAP_MS = 8000
_MOST_WAIT_SECONDS = 4


class NeedsConfirming(Refused):
    """The page may send the same again, with `sure`."""


def _play(table: Table, request: Request) -> None:
    cards = request.cards()
    if request.action == "play" and not cards:
        raise Refused(_("Choose some cards first"))
    before = table.game
    try:
        moves.play(table, request.user_id, request.text("version"), cards if request.action == "play" else ())
    except IllegalMove as error:
        raise Refused(wording.refusal(error, view_for(table, request.user_id), cards)) from None
    if request.flag("careful") and before and before.to_move is not None:
        view = before.view(before.to_move)
        if cards and (
            broken := bots.broken_shape(view.rules, view.hand, read_play(view.rules, cards, view.to_beat))
        ):
            raise NeedsConfirming(
                _("That breaks up your %s. Tap again to play it.") % wording.SHAPE_NAMES[broken]
            )


def _continue(table: Table, request: Request) -> None:
    seat = seats.seat_held_by(table, request.user_id)
    if not table.playing or table.live()[1].to_move is not None or request.text("version") != table.turn:
        raise Stale
    seat.ready = True


def _autoplay(table: Table, request: Request) -> None:
    seat = seats.seat_held_by(table, request.user_id)
    if not table.playing:
        raise Stale
    seats.set_autoplay(seat, request.flag("on"))


def _resume(table: Table, request: Request) -> None:
    seats.seat_held_by(table, request.user_id)
    if not table.playing:
        raise Stale
    table.live()[0].paused = False


def _say(table: Table, request: Request) -> None:
    if not limits.CHAT.allows(request.user_id):
        raise Refused(_("You are sending messages too quickly."))
    chat.say(table, request.user_id, request.text("text"), request.text("phrase"))


def _propose(table: Table, request: Request) -> None:
    kind = request.text("kind")
    votes.propose(
        table, request.user_id, kind, request.number("seat") if kind == Vote.Kind.AUTOPLAY else None
    )


def _user(request: Request) -> User:
    return User.objects.get(pk=request.user_id)


COMMANDS: dict[str, Callable[[Table, Request], None]] = {
    "play": _play,
    "pass": _play,
    "continue": _continue,
    "autoplay": _autoplay,
    "resume": _resume,
    "propose": _propose,
    "say": _say,
    "report": lambda table, asked: chat.report(table, asked.number("message")),
    "vote": lambda table, asked: votes.answer(
        table, asked.user_id, asked.number("vote"), asked.flag("agree")
    ),
    "claim": lambda table, asked: votes.claim(table, _user(asked), asked.number("seat")),
    "sit": lambda table, asked: joining.sit(table, _user(asked)),
    "leave": lambda table, asked: joining.leave(table, asked.user_id),
    "ready": lambda table, asked: joining.set_ready(table, asked.user_id, asked.flag("on")),
    "move": lambda table, asked: joining.move_to(table, asked.user_id, asked.number("seat")),
    "add-bot": lambda table, asked: hosting.add_bot(table, asked.user_id, asked.text("level")),
    "bot-level": lambda table, asked: hosting.set_bot_level(
        table, asked.user_id, asked.number("occupant"), asked.text("value")
    ),
    "remove": lambda table, asked: hosting.remove(table, asked.user_id, asked.number("occupant")),
    "lock": lambda table, asked: hosting.set_locked(table, asked.user_id, asked.flag("on")),
    "start": lambda table, asked: hosting.start(table, asked.user_id),
}


def command(room_id: int, request: Request) -> dict[str, Any]:
    """Does it, and returns the reply. "done" means that it is committed."""
    try:
        outcome = attempt(room_id, request, wait=True)
    except DatabaseFault as fault:
        outcome = unsaved(room_id, request, fault)
    return reply(request, outcome)


def attempt(room_id: int, request: Request, wait: bool) -> Outcome:
    """`wait` is that of `changing`."""
    try:
        if request.action not in COMMANDS:
            raise Malformed
        _check_in_time(request)
        with changing(room_id, wait) as table:
            if table.member(request.user_id) is None:
                raise Refused(_("You have no seat at this table."))
            COMMANDS[request.action](table, request)
            _check_in_time(request)
    except Stale:
        return "stale", True
    except NeedsConfirming as question:
        return "confirm", str(question)
    except Refused as refusal:
        return "error", str(refusal)
    return "done", True


def _check_in_time(request: Request) -> None:
    if time.monotonic() - request.received_at > _MOST_WAIT_SECONDS:
        raise Refused(_("The server could not save that. Please try again."))
    heard = request.number("heard", 0)
    if heard and time.time() * 1000 - heard > _OLDEST_TAP_MS:
        raise Stale


def unsaved(room_id: int, request: Request, fault: DatabaseFault) -> Outcome:
    logger.error("Could not store %r in room %s: %s", request.action, room_id, fault)
    # PostgreSQL's own errors have a code. Without one it never answered, and may have committed first.
    if getattr(fault.__cause__, "sqlstate", "") is None:
        return "error", _("The server could not confirm that. If the table does not show it, try again.")
    return "error", _("The server could not save that. Please try again.")


def reply(request: Request, outcome: Outcome) -> dict[str, Any]:
    kind, detail = outcome
    _COMMAND_SECONDS.labels(kind).observe(time.monotonic() - request.received_at)
    return {"id": request.id, kind: detail}


def answer(table: Table, request: Request) -> dict[str, Any]:
    try:
        return (
            {"id": request.id, **QUESTIONS[request.action](table, request)}
            if table.playing
            else {"id": request.id}
        )
    except Refused as refusal:
        return {"id": request.id, "error": str(refusal)}
