"""Background work on one room, done so that its trouble stays in that room."""

import logging
import operator
import random
from collections.abc import Callable
from contextlib import suppress

from django.db import InterfaceError, OperationalError

from dtz_site.common.child_process import ChildFailed, ChildProcess
from games import bots, chance
from games.bots.repeatable import dice_for
from games.models import Match, Move, Room
from games.refusals import Busy, Stale
from games.table import coaching, damage
from games.table.deadlines import AUTOPLAY_LEVEL, level_of
from games.table.moves import check_due, least_move, make_move
from games.table.state import Table
from games.table.store import loading
from games.table.transaction import changing
from games.teacher import asking

logger = logging.getLogger(__name__)
# Live bots go before the coach, and both before reviews.
_thinker = ChildProcess(niceness=3, patience_seconds=5)
_coach = ChildProcess(niceness=7, patience_seconds=15)


def work_on(room_id: int, work: Callable[[], None]) -> None:
    """Work that is stale or finds the room locked is dropped: the sweeper repeats whatever is still due.

    Work that fails twice, the second time on a table read afresh, sets the room aside.
    """
    for is_last_try in (False, True):
        try:
            with suppress(Stale, Busy, Room.DoesNotExist):
                # Read before the lock is taken: after a restart hundreds come in a row, and SQLite has one.
                record_damage(loading.current(room_id))
                work()
            return
        except (OperationalError, InterfaceError) as fault:
            logger.warning("Could not work on room %s: %s", room_id, fault)
            return
        except Exception as fault:
            logger.exception("Work on room %s failed", room_id)
            loading.forget(room_id)
            if is_last_try:
                with suppress(Busy), changing(room_id, wait=False) as table:
                    damage.set_aside(table, repr(fault))


def record_damage(table: Table) -> None:
    """Sets aside a room that was just found unsound. Any change does it, so this one changes nothing else."""
    if table.is_aside and not table.room.fault:
        with suppress(Busy, OperationalError), changing(table.room.pk, wait=False):
            pass


def play_bot(room_id: int, turn: str) -> None:
    seen = loading.current(room_id).copy()
    check_due(seen, turn, Match.Due.BOT, Match.Due.SLOW_BOT)
    match, game = seen.live
    seat = seen.seat_at(game.to_move)
    assert seat is not None
    view, level, is_weakened = game.view(seat.index), level_of(seat), False
    dice = (
        dice_for(match.daily_id, match.version) if match.daily_id else random.Random(chance.dice().random())
    )
    try:
        cards = (_thinker.run if match.due == Match.Due.SLOW_BOT else operator.call)(
            bots.choose, level, view, dice
        )
        game.play(seat.index, cards)
    except ChildFailed as failure:
        logger.error("The %s bot failed at %s: %s", level, turn, failure)
        # Everyone is to meet the same bots in the daily deal, so that one waits.
        if match.daily_id:
            raise Stale from None
        cards, is_weakened = bots.choose(AUTOPLAY_LEVEL, view, dice), True
    except Exception:
        logger.exception("The %s bot failed at %s; making the cheapest legal move", level, turn)
        cards, is_weakened = least_move(view), True
    with changing(room_id, wait=False) as table:
        check_due(table, turn, match.due)
        if is_weakened:
            table.tell_everyone("weaker_bot")
        make_move(table, seat.index, cards, Move.By.BOT if seat.bot else Move.By.AUTOPLAY)


def give_counsel(room_id: int, turn: str) -> None:
    seen = loading.current(room_id).copy()
    check_due(seen, turn, Match.Due.COUNSEL)
    try:
        counsel = _coach.run(asking.counsel, seen.live.game.view(seen.live.game.to_move))
    except ChildFailed as failure:
        logger.error("The coach failed at %s: %s", turn, failure)
        counsel = None
    with changing(room_id, wait=False) as table:
        check_due(table, turn, Match.Due.COUNSEL)
        coaching.keep(table, counsel)
