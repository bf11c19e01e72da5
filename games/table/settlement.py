"""Writing the results of a match that has ended, exactly once."""

import logging
from collections import Counter

from django.dispatch import Signal

from games.models import Match, Result

from . import reading
from .refusal import Stale
from .transaction import changing

logger = logging.getLogger(__name__)

match_settled = Signal()
"""Sent with `match`, once, inside the transaction that wrote its results."""


def settle(match_id: int) -> None:
    with changing(Match.objects.values_list("room_id", flat=True).get(pk=match_id)) as table:
        # A rematch may have begun already; then the match is no longer the table's own.
        match = table.match if table.match and table.match.pk == match_id else Match.objects.get(pk=match_id)
        if match.due != Match.Due.SETTLE:
            raise Stale
        match.due, match.due_at, match.settled_at = "", None, table.now
        Match.objects.filter(pk=match_id).update(due="", due_at=None, settled_at=table.now)
        Result.objects.bulk_create(_results(match))
        table.tally = reading.read_tally(table.room.pk)
        match_settled.send(Match, match=Match.objects.get(pk=match_id))
    logger.info("Match settled", extra={"match": match_id, "room": table.room.pk, "status": match.status})


def _results(match: Match) -> list[Result]:
    *earlier, game = reading.replay_deals(match)
    report = game.report()
    bonus_tricks = [trick for deal in (*earlier, game) for trick in deal.view(None).tricks if trick.bonus]
    results = []
    for player in reading.last_occupants(match.players.all()):
        side = game.rules.side_of(player.index)
        results.append(
            Result(
                match_id=match.pk,
                side=side,
                bonus_shapes=Counter(
                    trick.play.shape for trick in bonus_tricks if trick.winner == player.index
                ),
                place=place_of(report["total"], side),
                **{name: getattr(player, name) for name in ("index", "user_id", "bot", "name", "avatar")},
                **{name: report[name][side] for name in ("score", "bonus", "end_reward", "total")},
            )
        )
    return results


def place_of(totals: list[int], side: int) -> int:
    return 1 + sum(total > totals[side] for total in totals)
