"""A bot's turn: thinking happens outside the room's lock."""

import logging
import random

from games import bots, chance, engine
from games.child_process import ChildFailed, ChildProcess
from games.models import Match, Move
from games.table.deadlines import AUTOPLAY_LEVEL, level_of
from games.table.moves import check_due, least_move, make_move
from games.table.store import loading
from games.table.transaction import changing

logger = logging.getLogger(__name__)

_thinker = ChildProcess(niceness=10, patience_seconds=5)


def play_bot(room_id: int, turn: str) -> None:
    seen = loading.current(room_id).copy()
    check_due(seen, turn, Match.Due.BOT, Match.Due.SLOW_BOT)
    match, game = seen.live
    seat = seen.seat_at(game.to_move)
    assert seat is not None
    view = game.view(seat.index)
    try:
        cards = _choose(level_of(seat), view, is_slow=match.due == Match.Due.SLOW_BOT)
        game.play(seat.index, cards)
    except Exception:
        logger.exception("The %s bot failed at %s; making the cheapest legal move", level_of(seat), turn)
        cards = least_move(view)
    with changing(room_id, wait=False) as table:
        check_due(table, turn, match.due)
        make_move(table, seat.index, cards, Move.By.BOT if seat.bot else Move.By.AUTOPLAY)


def _choose(level: str, view: engine.View, is_slow: bool) -> engine.Cards:
    dice = random.Random(chance.dice().random())
    if not is_slow:
        return bots.choose(level, view, dice)
    try:
        return _thinker.run(bots.choose, level, view, dice)
    except ChildFailed as failure:
        logger.error("The %s bot failed, so the %s one makes this move: %s", level, AUTOPLAY_LEVEL, failure)
        return bots.choose(AUTOPLAY_LEVEL, view, dice)
