"""A bot's turn: thinking happens outside the room's lock."""

import logging
import random

from games import bots, chance
from games.child_process import ChildProcess
from games.models import Match, Move

from . import loading
from .deadlines import level_of
from .moves import check_due, least_move, make_move
from .transaction import changing

logger = logging.getLogger(__name__)

_thinker = ChildProcess(niceness=10)


def play_bot(room_id: int, turn: str) -> None:
    seen = loading.current(room_id).copy()
    check_due(seen, turn, Match.Due.BOT, Match.Due.SLOW_BOT)
    match, game = seen.live()
    seat = seen.seat_at(game.to_move)
    assert seat is not None
    view = game.view(seat.index)
    try:
        arguments = (level_of(seat), view, random.Random(chance.dice().random()))
        cards = (
            _thinker.run(bots.choose, *arguments)
            if match.due == Match.Due.SLOW_BOT
            else bots.choose(*arguments)
        )
        game.play(seat.index, cards)
    except Exception:
        logger.exception("The %s bot failed at %s; making the cheapest legal move", level_of(seat), turn)
        cards = least_move(view)
    with changing(room_id) as table:
        check_due(table, turn, match.due)
        make_move(table, seat.index, cards, Move.By.BOT if seat.bot else Move.By.AUTOPLAY)
